package fakechat

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"

	"beckon/internal/test/testkit"
)

// File is one that the bot or the owner sends.
type File struct {
	Name string
	// Type is the media type of one of the owner's. By default it follows from Image and Voice.
	Type    string
	Content []byte
	// Image means that it is shown as a picture, and Voice that it was recorded in the chat.
	Image, Voice bool
}

func (f File) mediaType() string {
	switch {
	case f.Image:
		return cmp.Or(f.Type, "image/jpeg")
	case f.Voice:
		return cmp.Or(f.Type, "audio/ogg")
	}
	return cmp.Or(f.Type, "application/octet-stream")
}

func isPicture(content []byte) bool {
	return strings.HasPrefix(http.DetectContentType(content), "image/")
}

// Files returns the bot's messages that have a file, oldest first.
func (d *DM) Files() []Message {
	return slices.DeleteFunc(d.Find(), func(m Message) bool { return m.File == nil })
}

// AwaitFile returns the newest message with a file whose name holds part, once there is one.
func (d *DM) AwaitFile(part string) (m Message) {
	d.t.Helper()
	testkit.Eventually(d.t, "a file named "+part, func() bool {
		for _, other := range d.Files() {
			if strings.Contains(other.File.Name, part) {
				m = other
			}
		}
		return m.File != nil
	})
	return m
}

// Downloads counts the bot's requests for the bytes of a file.
func (d *DM) Downloads() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.downloads
}

// store returns the id of one of the owner's files. The caller holds the lock.
func (d *DM) store(f File) (id string) {
	d.stored = append(d.stored, f)
	return strconv.Itoa(len(d.stored))
}

func (d *DM) storedFile(id string) (f File, found bool) {
	n, _ := strconv.Atoi(id)
	if n < 1 || n > len(d.stored) {
		return File{}, false
	}
	return d.stored[n-1], true
}

func (d *DM) download(w http.ResponseWriter, id string) {
	d.mu.Lock()
	d.downloads++
	d.mu.Unlock()
	limited := func() {
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
	}
	d.serve(w, Download, limited, func(w http.ResponseWriter) {
		f, found := d.storedFile(id)
		if !found {
			w.WriteHeader(http.StatusNotFound)
			return
		}
		w.Header().Set("Content-Type", f.mediaType())
		w.Header().Set("Content-Disposition", "attachment")
		_, _ = w.Write(f.Content) // The client may have had enough.
	})
}

// sendHalf begins a response that is about to be cut.
func sendHalf(w http.ResponseWriter, whole *httptest.ResponseRecorder) {
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
	_ = http.NewResponseController(w).Flush()
}

// readForm reads a form of either encoding, and reports whether it came whole.
func readForm(r *http.Request) bool {
	const inMemory = 128 << 20
	if r.ParseForm() != nil {
		return false
	}
	err := r.ParseMultipartForm(inMemory)
	return err == nil || errors.Is(err, http.ErrNotMultipart)
}

// formFile returns nil if the form has no such file.
func formFile(r *http.Request, field string) *File {
	part, header, err := r.FormFile(field)
	if err != nil {
		return nil
	}
	defer part.Close()
	content, _ := io.ReadAll(part) // It is in memory.
	return &File{Name: header.Filename, Content: content}
}
