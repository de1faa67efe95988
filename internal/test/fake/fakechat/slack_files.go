package fakechat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A slackUpload is a file of the bot's that is not yet shared.
type slackUpload struct {
	File
	length int
}

// UseOldManifest takes away the scopes files:read and files:write.
func (s *Slack) UseOldManifest() { s.lacksFileScopes.Store(true) }

func (s *Slack) handleFiles(w http.ResponseWriter, r *http.Request, method string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.lacksFileScopes.Load():
		slackError(w, "missing_scope")
	case method == "files.getUploadURLExternal":
		s.beginUpload(w, r)
	case method == "files.completeUploadExternal":
		s.completeUpload(w, r)
	case method == "files.info":
		s.findFile(w, strings.TrimPrefix(r.FormValue("file"), "F"))
	default:
		s.violation(w, r, "unknown_method")
	}
}

func (s *Slack) beginUpload(w http.ResponseWriter, r *http.Request) {
	length, _ := strconv.Atoi(r.FormValue("length"))
	if length < 1 || r.FormValue("filename") == "" {
		s.violation(w, r, "invalid_arguments")
		return
	}
	id := fmt.Sprint("FUP", s.nextID())
	s.uploads[id] = &slackUpload{File{Name: r.FormValue("filename")}, length}
	slackResult(w, `"file_id":%q,"upload_url":"%s/upload/%s"`, id, s.server.URL, id)
}

func (s *Slack) receiveFile(w http.ResponseWriter, r *http.Request) {
	if !readForm(r) {
		panic(http.ErrAbortHandler) // The client was killed in mid-request.
	}
	limited := func() {
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
	}
	s.serve(w, Upload, limited, func(w http.ResponseWriter) {
		upload, file := s.uploads[r.PathValue("id")], formFile(r, "file")
		if upload == nil || file == nil || len(file.Content) != upload.length {
			s.violation(w, r, "not_the_file_that_was_announced")
			return
		}
		upload.Content, upload.Image = file.Content, isPicture(file.Content)
		fmt.Fprint(w, "OK - ", upload.length)
	})
}

// completeUpload names no message in its response.
func (s *Slack) completeUpload(w http.ResponseWriter, r *http.Request) {
	var (
		files   []struct{ ID string }
		m       Message
		problem string
	)
	if r.Form.Has("blocks") {
		m, problem = parseSlackBlocks(r.FormValue("blocks"))
	}
	switch {
	case json.Unmarshal([]byte(r.FormValue("files")), &files) != nil || len(files) != 1:
		problem = "invalid_arguments"
	case s.uploads[files[0].ID] == nil || s.uploads[files[0].ID].Content == nil:
		problem = "file_not_found"
	case r.FormValue("channel_id") != slackDM:
		problem = "channel_not_found"
	case r.Form.Has("initial_comment") || len(m.Buttons) > 0:
		problem = "the_caption_is_not_rich_text"
	}
	if problem != "" {
		s.violation(w, r, problem)
		return
	}
	if s.rejects(m.Text) {
		slackError(w, "invalid_blocks")
		return
	}
	m.ID, m.Arrived, m.File = s.nextTS(), time.Now(), &s.uploads[files[0].ID].File
	delete(s.uploads, files[0].ID)
	s.captions[m.ID] = cmp.Or(r.FormValue("blocks"), "[]")
	s.messages = append(s.messages, &m)
	s.timeline = append(s.timeline, slackMessage{ts: m.ID})
	s.emit(slackMessageEvent(slackDM, s.botFields(&m)+`,"subtype":"file_share"`))
	slackResult(w, `"files":[{"id":%q}]`, files[0].ID)
}

// describe returns the fields that files add to one of the owner's messages.
func (s *Slack) describe(files []File) string {
	if len(files) == 0 {
		return ""
	}
	var all []string
	for _, f := range files {
		all = append(all, s.fileObject(s.store(f), f))
	}
	return `,"subtype":"file_share","files":[` + strings.Join(all, ",") + `]`
}

func (s *Slack) fileObject(id string, f File) string {
	subtype := ""
	if f.Voice {
		subtype = `,"subtype":"slack_audio"`
	}
	return fmt.Sprintf(`{"id":"F%s","name":%s,"mimetype":%q,"size":%d,"url_private_download":"%s/files-pri/%s"%s}`,
		id, quote(f.Name), f.mediaType(), len(f.Content), s.server.URL, id, subtype)
}

func (s *Slack) findFile(w http.ResponseWriter, id string) {
	f, found := s.storedFile(id)
	if !found {
		slackError(w, "file_not_found")
		return
	}
	slackResult(w, `"file":%s`, s.fileObject(id, f))
}

func (s *Slack) serveFile(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "Bearer "+SlackBotToken || s.lacksFileScopes.Load() {
		http.Redirect(w, r, "/signin", http.StatusFound)
		return
	}
	s.download(w, r.PathValue("id"))
}
