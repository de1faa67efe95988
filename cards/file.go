package cards

// File is one that goes with a card. Its bytes are kept beside the store.
type File struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Size int64  `json:"size"`
	// Image means that it is a picture, going by its bytes.
	Image bool `json:"image,omitempty"`
}
