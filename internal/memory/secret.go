package memory

import (
	"slices"
	"strings"

	"beckon/detect/prose"
)

// withRecordSecrets returns the store with the secrets that only a record's wording gives away, so that they are
// masked in every field.
func (s Store) withRecordSecrets(r Record) *Store {
	if r.Source == Commit || r.Source == Changelog { // Those are there for all to read, and full of hashes.
		return &s
	}
	s.secrets = slices.Clone(s.secrets)
	asked := r.Source.FromOwner() && r.Source != Plan && prose.SpeaksOfSecret(r.Intent)
	fields := append([]string{r.Intent, r.Decision + " " + r.Rationale}, r.Rejected...)
	for line := range strings.Lines(strings.Join(fields, "\n")) {
		if asked || prose.SpeaksOfSecret(line) {
			s.secrets = append(s.secrets, prose.SecretsIn(line)...)
		}
	}
	return &s
}

// isSecret reports whether the record is the owner's answer to a request for a secret.
func (r Record) isSecret() bool { return r.Source.FromOwner() && r.choice().GivesSecret() }
