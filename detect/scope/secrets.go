package scope

import (
	"beckon/internal/sys/lex"
	"beckon/internal/sys/redact"
)

// IsEnvFile reports whether the file holds real settings for an environment, not an example or a test's.
func IsEnvFile(name string) bool { return redact.IsEnvFile(name) && !placeOf(name).IsTest() }

// HoldsSecrets reports whether a file is of a kind that is meant for secrets. Masking cannot
// know them all by their shape, so none of its values may be stored or shown.
func HoldsSecrets(name, content string) bool { return redact.IsSecretFile(name, content) }

func (p place) isData() bool {
	return !p.IsDoc() && !lex.Among(p.Ext, ".go .py .js .ts .tsx .jsx .rs .java .kt .rb .php .cs .c .cpp .h .swift "+
		".mjs .cjs .vue .html")
}

// isCredentials is for the files that tools keep keys and passwords in.
func (p place) isCredentials() bool { return redact.IsCredentialsFile(p.Base) }
