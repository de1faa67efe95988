package fakechat

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const dcFileLimit = 10 << 20

// ExpireAddresses makes the addresses of the files so far stop working, as they do after a day.
func (dc *Discord) ExpireAddresses() {
	dc.mu.Lock()
	defer dc.mu.Unlock()
	for _, e := range dc.history {
		e.json = strings.ReplaceAll(e.json, fmt.Sprint("?hm=", dc.signature), fmt.Sprint("?hm=", dc.signature+1))
	}
	dc.signature++
}

// content makes a file of a long text, as Discord's clients do.
func (dc *Discord) content(a Act) string {
	text := a.linked(a.Text, func(words, address string) string { return "[" + words + "](" + address + ")" })
	files := a.Files
	if utf8.RuneCountInString(text) > 2000 {
		paste := File{Name: "message.txt", Type: "text/plain; charset=utf-8", Content: []byte(text)}
		text, files = "", append(slices.Clone(files), paste)
	}
	var attachments []string
	flags := ""
	for _, f := range files {
		id := dc.store(f)
		attachments = append(attachments, fmt.Sprintf(
			`{"id":%q,"filename":%s,"size":%d,"content_type":%q,"url":"%s/attachments/%s?hm=%d"}`,
			id, quote(cmp.Or(f.Name, "unknown")), len(f.Content), f.mediaType(), dc.server.URL, id, dc.signature))
		if f.Voice {
			flags = `,"flags":8192`
		}
	}
	return fmt.Sprintf(`"content":%s,"attachments":[%s]%s`, quote(text), strings.Join(attachments, ","), flags)
}

func (dc *Discord) serveFile(w http.ResponseWriter, r *http.Request) {
	dc.mu.Lock()
	isSigned := r.FormValue("hm") == strconv.Itoa(dc.signature)
	dc.mu.Unlock()
	switch {
	case r.Header.Get("Authorization") != "":
		dc.violation(w, r, "the token was sent to the host of files")
	case !isSigned:
		http.Error(w, "This content is no longer available.", http.StatusNotFound)
	default:
		dc.download(w, r.PathValue("id"))
	}
}

func (dc *Discord) readMessage(w http.ResponseWriter, r *http.Request, _ []byte) {
	dc.mu.Lock()
	defer dc.mu.Unlock()
	e := dc.entry(r.PathValue("id"))
	if e == nil {
		dcError(w, http.StatusNotFound, 10008, "Unknown Message")
		return
	}
	dcReply(w, http.StatusOK, e.json)
}

func dcIsUpload(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/form-data")
}

// dcReadUpload returns no payload for a form with no file.
func dcReadUpload(r *http.Request, body []byte) (payload []byte, file *File) {
	r.Body = io.NopCloser(bytes.NewReader(body))
	file = formFile(r, "files[0]")
	if file == nil {
		return nil, nil
	}
	file.Image = isPicture(file.Content)
	return []byte(r.FormValue("payload_json")), file
}
