package records

import (
	"strings"

	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// The owner's words reach the agent as typed, but every lasting copy is masked. Where the two differ,
// the typed text waits under a key of its own, and is wiped from the file when that is dropped.
const typedPrefix = "typed/"

// WithheldMark stands where one of beckon's own tokens was typed. No agent may have those.
const WithheldMark = "[withheld by beckon]"

// Withhold puts WithheldMark in place of beckon's own tokens.
func (f File) Withhold(words string) string {
	parts := strings.Split(words, redact.Masked) // The owner may quote a mask from a card.
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(redact.MaskKnown(part, f.Secrets...), redact.Masked, WithheldMark)
	}
	return strings.Join(parts, redact.Masked)
}

// KeepTyped returns the words as they may be stored for good.
func (tx *Tx) KeepTyped(key, words string) (masked string) {
	typed := strings.TrimSpace(tx.Withhold(text.Clean(words)))
	masked = tx.Clean(typed)
	if typed != masked {
		tx.PutTyped(key, typed)
	}
	return masked
}

// PutTyped keeps unmasked text until DropTyped.
func (tx *Tx) PutTyped(key, typed string) { Put(tx, Meta, typedPrefix+key, typed) }

// Typed undoes KeepTyped, for as long as the words have not been dropped.
func (tx *Tx) Typed(key, masked string) string {
	if typed, kept := Get[string](tx, Meta, typedPrefix+key); kept {
		return typed
	}
	return masked
}

// TypedKeys returns the rest of each key that has the prefix.
func (tx *Tx) TypedKeys(prefix string) []string { return tx.Keys(Meta, typedPrefix+prefix, "") }

// DropTyped wipes unmasked text.
func (tx *Tx) DropTyped(key string) { tx.Delete(Meta, typedPrefix+key) }

// DropTypedLater has pruning wipe it, if nothing else has by then.
func (tx *Tx) DropTypedLater(key string) { tx.PruneLater(Meta, typedPrefix+key, tx.Now) }
