package agent

import (
	"path/filepath"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/shell"
	"beckon/internal/turn"
)

// noteDialog keeps what a permission is asked for. If that call then runs, the owner has allowed it.
func (s *scopeCheck) noteDialog() {
	const most = 50
	asked := s.state.Asked
	for _, command := range s.in.Dialog.Commands {
		asked = append(asked, digest(command))
	}
	for _, file := range s.in.Dialog.Files {
		asked = append(asked, s.fileDigest(file))
	}
	s.state.Asked = asked[max(0, len(asked)-most):]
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
	for i, call := range calls {
		subject := digest(call.Input)
		if call.Tool == detect.Edit {
			subject = s.fileDigest(call.Path)
		}
		at := slices.Index(s.state.Asked, subject)
		if at < 0 {
			continue
		}
		s.state.Asked = slices.Delete(s.state.Asked, at, at+1)
		if i < len(s.in.Results) && s.in.Results[i].wasRefused() {
			continue
		}
		s.fail(s.withTurn(func(t *turn.Turn) {
			ctx, cancel := gitContext()
			defer cancel()
			t.Permit(ctx, call, s.in.Dir, s.state.LastHook)
		}))
	}
}
