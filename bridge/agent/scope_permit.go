package agent

import (
	"path/filepath"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/shell"
	"beckon/internal/turn"
)

// A permissionAsked is one dialog, as digests: of its call's key, and of each command and file that it covers.
type permissionAsked struct {
	Call     string   `json:"call"`
	Subjects []string `json:"subjects"`
}

// noteDialog keeps what a permission is asked for. If that call then runs, the owner has allowed it.
func (s *scopeCheck) noteDialog() {
	const most = 50
	dialog := permissionAsked{Call: digest(s.in.Dialog.Call)}
	for _, command := range s.in.Dialog.Commands {
		dialog.Subjects = append(dialog.Subjects, digest(command))
	}
	for _, file := range s.in.Dialog.Files {
		dialog.Subjects = append(dialog.Subjects, s.fileDigest(file))
	}
	s.state.Asked = append(s.state.Asked, dialog)
	s.state.Asked = s.state.Asked[max(0, len(s.state.Asked)-most):]
}

func (s *scopeCheck) fileDigest(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.in.Dir, path)
	}
	return digest("file", filepath.Clean(path))
}

// forgetDialogsIfRefused is for a client that reports an answer apart from its call.
func (s *scopeCheck) forgetDialogsIfRefused() {
	if slices.ContainsFunc(s.in.Results, Result.wasRefused) {
		s.state.Asked = nil
	}
}

func (r Result) wasRefused() bool { return r.Refused || strings.Contains(r.Output, denial) }

// acceptPermitted takes what the owner allowed into the turn's scope. Each permission is good for one call.
func (s *scopeCheck) acceptPermitted(calls []shell.Call) {
	if len(s.state.Asked) == 0 {
		return
	}
	for _, result := range s.in.Results {
		if result.wasRefused() {
			s.forgetRefused(result)
		}
	}
	for _, call := range calls {
		if strings.Contains(call.Output, denial) || !s.spendPermission(call) {
			continue
		}
		s.fail(s.withTurn(func(t *turn.Turn) {
			ctx, cancel := gitContext()
			defer cancel()
			t.Permit(ctx, call, s.in.Dir, s.state.LastHook)
		}))
	}
	// A call that was cancelled has a result too, and its dialog allows no later one.
	s.state.Asked = slices.DeleteFunc(s.state.Asked, func(dialog permissionAsked) bool {
		return len(dialog.Subjects) == 0 || slices.ContainsFunc(s.in.Results, dialog.endsIn)
	})
}

func (p permissionAsked) endsIn(r Result) bool { return r.Call != "" && p.Call == digest(r.Call) }

// forgetRefused drops the dialog that was refused, or all of them if the client does not say which.
func (s *scopeCheck) forgetRefused(r Result) {
	at := slices.IndexFunc(s.state.Asked, func(dialog permissionAsked) bool { return dialog.endsIn(r) })
	switch {
	case r.Call == "":
		s.state.Asked = nil
	case at >= 0:
		s.state.Asked = slices.Delete(s.state.Asked, at, at+1)
	}
}

// spendPermission reports whether a dialog covers the call, which it then does no longer.
func (s *scopeCheck) spendPermission(call shell.Call) bool {
	subject := digest(call.Input)
	if call.Tool == detect.Edit {
		subject = s.fileDigest(call.Path)
	}
	for i, dialog := range s.state.Asked {
		if at := slices.Index(dialog.Subjects, subject); at >= 0 {
			s.state.Asked[i].Subjects = slices.Delete(dialog.Subjects, at, at+1)
			return true
		}
	}
	return false
}
