package agent

import (
	"slices"

	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/secretfile"
)

// hidePasswords masks those of the project's own files for secrets, which need have no shape that a rule knows.
// It reads the disk, so it is not for the hot path.
func (v *visit) hidePasswords(s string) string {
	if s == "" || v.in.Dir == "" {
		return s
	}
	dirs := slices.Compact([]string{v.in.Dir, gitdir.Root(v.in.Dir)})
	return redact.MaskKnown(s, secretfile.Passwords(dirs...)...)
}

// hideQuotedPasswords is for an agent that has read such a file, and repeats a value in its words or in another file.
func (v *visit) hideQuotedPasswords() {
	v.in.LastWords = v.hidePasswords(v.in.LastWords)
	d := v.in.Dialog
	if d == nil {
		return
	}
	d.Purpose = v.hidePasswords(d.Purpose)
	if shown := v.hidePasswords(d.Detail); shown != d.Detail {
		d.Detail, d.SecretFile = shown, true
	}
}
