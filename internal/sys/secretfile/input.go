package secretfile

import (
	"bytes"
	"encoding/json"
	"strings"

	"beckon/internal/sys/redact"
)

// HideInInput hides the values in the JSON input of a tool of which nothing is known. An object that names
// a file for secrets, or is a Kubernetes Secret, keeps only its paths, its command and the keys' names.
func HideInInput(dir string, input []byte) []byte {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(input))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return input
	}
	h := hider{dir: dir}
	value = h.hide(value, nil)
	if !h.changed {
		return input
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It has just been decoded.
	return bytes.TrimSpace(out.Bytes())
}

type hider struct {
	dir     string
	opened  int
	changed bool
}

// hide takes the file for secrets that the value belongs to, or nil.
func (h *hider) hide(value any, file *File) any {
	switch v := value.(type) {
	case map[string]any:
		h.hideFields(v, file)
	case []any:
		for i := range v {
			v[i] = h.hide(v[i], file)
		}
	case json.Number:
		if file != nil {
			h.changed = true
			return redact.Masked
		}
	case string:
		shown := h.hideText(v, file)
		h.changed = h.changed || shown != v
		return shown
	}
	return value
}

func (h *hider) hideText(text string, file *File) string {
	switch {
	case file != nil:
		shown, _ := file.Hide(text, "")
		return shown
	case strings.Contains(text, "\n+++ ") || strings.Contains(text, "*** Begin Patch"):
		return HideInDiff(h.dir, text)
	case redact.IsSecretFile("", text):
		return redact.MaskValues(text)
	}
	return text
}

func (h *hider) hideFields(fields map[string]any, file *File) {
	kept := map[string]bool{"command": true, "cmd": true, "kind": true} // What would be done must stay in view.
	if fields["kind"] == "Secret" {
		file = &File{Secret: true}
	}
	for key, value := range fields {
		path, _ := value.(string)
		if !mayBePath(key, path) {
			continue
		}
		if named := h.open(path); named.Secret {
			file, kept[key] = named, true
		}
		kept[key] = kept[key] || isPathKey(key)
	}
	for key, value := range fields {
		if _, isText := value.(string); !isText || !kept[key] {
			fields[key] = h.hide(value, file)
		}
	}
}

func (h *hider) open(path string) *File {
	const mostOpened = 50
	h.opened++
	if h.opened > mostOpened {
		return &File{Secret: redact.IsSecretFile(path, "")}
	}
	return At(h.dir, strings.TrimPrefix(path, "file://"), "")
}

func isPathKey(key string) bool {
	key = strings.ToLower(key)
	namesFile := strings.HasSuffix(key, "file") || strings.HasSuffix(key, "filename") || key == "file_name"
	return namesFile || strings.Contains(key, "path") || key == "destination"
}

func mayBePath(key, value string) bool {
	const longest = 4096
	if value == "" || len(value) > longest || strings.ContainsAny(value, "\n=") {
		return false
	}
	isURL := strings.Contains(value, "://") && !strings.HasPrefix(value, "file://")
	return isPathKey(key) || strings.ContainsAny(value, "./") && !strings.Contains(value, " ") && !isURL
}
