package scope

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// A place is a path, taken apart in lower case.
type place struct {
	full, base, ext string
	dirs            []string
}

func placeOf(name string) place {
	name = strings.ToLower(name)
	parts := strings.Split(name, "/")
	return place{full: name, base: parts[len(parts)-1], ext: path.Ext(name), dirs: parts[:len(parts)-1]}
}

func (p place) under(dirs ...string) bool {
	return slices.ContainsFunc(p.dirs, func(dir string) bool { return slices.Contains(dirs, dir) })
}

func (p place) named(patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, p.base) // The patterns are our own.
		return matched
	})
}

func (p place) isTest() bool {
	return p.named("*_test.*", "test_*", "*.test.*", "*.spec.*", "*_spec.*", "*test.java", "*tests.java", "*test.kt", "*test.php", "*tests.cs", "tests.*", "conftest.py") ||
		slices.ContainsFunc(p.dirs, func(dir string) bool {
			return strings.HasSuffix(dir, "test") && dir != "pytest" && dir != "_pytest" && dir != "latest" || slices.Contains([]string{"tests", "__tests__", "testing", "testdata", "spec", "fixtures", "e2e"}, dir)
		})
}

func (p place) isProse() bool {
	return slices.Contains([]string{".md", ".mdx", ".rst", ".adoc", ".txt"}, p.ext) && !p.named("requirements*", "cmakelists.txt") || p.named("readme", "authors", "changelog", "license")
}

// isCalled reports whether a word of a request is the file's name or path. A bare word such as "config" is not.
func (p place) isCalled(w string) bool {
	w = strings.TrimPrefix(w, "@")
	isName := strings.ContainsAny(w, "./") || among(w, "makefile dockerfile gemfile jenkinsfile procfile")
	return isName && (strings.HasSuffix("/"+p.full, "/"+w) || strings.Contains(p.full, "/") && strings.HasSuffix(w, "/"+p.full)) ||
		among(w, "readme changelog") && len(p.dirs) == 0 && strings.TrimSuffix(p.base, p.ext) == w
}

func (p place) isLockfile() bool {
	return p.named("*.lock", "*.lockb", "*.lockfile", "*-lock.json", "*-lock.yaml", "*.lock.json", "*.lock.hcl", "npm-shrinkwrap.json", "go.sum", "go.work.sum", "package.resolved")
}

func (p place) isMigration() bool {
	return (p.under("migrations", "alembic") || p.under("migrate", "migration") && p.under("db")) && !p.isProse() && strings.ContainsAny(p.full, "0123456789")
}

// IsEnvFile reports whether the file holds real settings for an environment, as opposed to an example of them.
func IsEnvFile(name string) bool {
	p := placeOf(name)
	return p.named(".env", ".env.*", "*.env", ".envrc") && !p.named("*example*", "*sample*", "*template*", "*.dist", "*.defaults", "*.d.ts") && !p.isTest()
}

// derivedKind returns "" for a file that is written by hand.
func derivedKind(p place, c Change) string {
	const header = 600
	content := cmp.Or(c.After, c.Before)
	head := strings.ToLower(content[:min(len(content), header)])
	switch {
	case p.isLockfile():
		return "a lockfile"
	case p.under("__snapshots__") || p.named("*.snap", "*.golden", "*.ambr"):
		return "a test snapshot"
	case p.isMigration():
		return "a migration"
	case p.named("authors", "authors.*", "contributors", "contributors.*", ".mailmap") && !p.isCode(), p.named("*.dic"):
		return "the project's bookkeeping"
	case p.named("*.pb.go", "*_pb2.py", "*_pb2_grpc.py", "*.min.js", "*.min.css", "*.js.map", "*.css.map", "*.generated.*", "*.pyc", "*.tsbuildinfo"),
		p.under("node_modules", "__pycache__", "__generated__"), strings.HasPrefix(p.full, "vendor/"), strings.HasPrefix(p.full, "dist/"),
		strings.Contains(head, "@generated"), strings.Contains(head, "generated") && strings.Contains(head, "do not edit"):
		return "a generated file"
	}
	return ""
}

func (p place) isCI() bool {
	return p.under(".circleci", ".buildkite", ".ci") || p.under(".github") && p.under("workflows", "actions") ||
		p.named(".gitlab-ci.yml", ".travis.yml", "jenkinsfile", "azure-pipelines*", "bitbucket-pipelines.yml", ".cirrus.yml", "codeowners")
}

func (p place) isDeployment() bool {
	return p.under("deploy", "deployment", "deployments", "k8s", "kubernetes", "helm", "terraform", "ansible", "infra") && !p.isCode() ||
		p.named("dockerfile*", "*.dockerfile", "docker-compose*", "compose.y*ml", "*.tf", "*.tfvars", "procfile", "fly.toml", "vercel.json", "serverless.y*ml", "deploy*.sh")
}

func (p place) isCode() bool {
	return among(p.ext, ".go .py .js .ts .tsx .jsx .rs .java .kt .rb .php .cs .c .cpp .h .swift")
}

func (p place) isAboutAccess() bool {
	return p.named("*.pem", "*.key", ".npmrc", ".pypirc", ".htpasswd") || hasAny(strings.FieldsFunc(p.full, func(r rune) bool { return strings.ContainsRune("/._-", r) }),
		"auth authn authz authentication authorization oauth oauth2 sso saml jwt login password passwords permissions rbac acl security secrets credentials")
}

// IsPackaging reports whether a package manager may write the file.
func IsPackaging(name string) bool {
	p := placeOf(name)
	return p.isManifest() || p.isLockfile() || p.under("node_modules", "vendor", ".venv", ".yarn")
}

// Priority orders the files of a turn that is too large to check in full: 0 for where risks tend to be, and 2 for what is derived.
func Priority(name string) int {
	switch p := placeOf(name); {
	case derivedKind(p, Change{}) != "" && !p.isMigration():
		return 2
	case p.isManifest() || p.isCI() || p.isDeployment() || p.isMigration() || IsEnvFile(name):
		return 0
	}
	return 1
}
