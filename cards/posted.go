package cards

// Posted is a message that the chat is known to hold.
type Posted struct {
	ID string `json:"id"`
	// Order grows with each message in the chat, whoever wrote it.
	Order int64 `json:"order"`
}

// Button is a label, and the token that comes back when it is tapped.
type Button struct {
	Label string `json:"label"`
	Token string `json:"token"`
}
