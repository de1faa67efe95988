package scope

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"beckon/detect/internal/lex"
)

// IsEnvFile reports whether the file holds real settings for an environment, as opposed to an example of them.
func IsEnvFile(name string) bool {
	p := placeOf(name)
	return (p.Named(".env", ".env.*", "*.env", ".envrc", ".dev.vars*") || p.Named("*.env.*") && p.isData()) && !p.isExample() && !p.IsTest()
}

func (p place) isExample() bool {
	return p.Named("*example*", "*sample*", "*template*", "*.dist", "*.defaults", "*.d.ts")
}

func (p place) isData() bool {
	return !p.IsDoc() && !lex.Among(p.Ext, ".go .py .js .ts .tsx .jsx .rs .java .kt .rb .php .cs .c .cpp .h .swift "+
		".mjs .cjs .vue .html")
}

// isCredentials is for the files that tools keep keys and passwords in.
func (p place) isCredentials() bool {
	return p.Named(".npmrc", ".pypirc", "[._]netrc", "*htpasswd", ".pgpass", "pgpass.conf", ".my.cnf", ".git-credentials", ".dockercfg", ".s3cfg",
		"kubeconfig", "*.kubeconfig", "*.pem", "*.key", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
}

var secretManifest = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[\s-]*kind: *["']?Secret\b|"kind": *"Secret"`)
})

// HoldsSecrets reports whether a file is of a kind that is meant for secrets. Masking cannot
// know them all by their shape, so no part of such a file may be stored or shown.
func HoldsSecrets(name, content string) bool {
	p := placeOf(name)
	return IsEnvFile(path.Base(name)) || p.isCredentials() || p.Named("*.tfvars", "*.tfvars.json", "*.tfstate*") ||
		p.isData() && !p.isExample() && hasAny(p.Words(), "secret secrets credentials passwords") ||
		p.isData() && strings.Contains(content, "Secret") && secretManifest().MatchString(content)
}
