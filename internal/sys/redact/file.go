package redact

import (
	"path"
	"slices"
	"strings"
)

// A fileName is a path in lower case, with forward slashes.
type fileName struct{ dir, base string }

// fileNameOf drops the marks of a backup, which holds what its original held.
func fileNameOf(name string) fileName {
	dir, base := path.Split(strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
	base = strings.Trim(base, "~# ")
	for _, mark := range []string{".bak", ".backup", ".old", ".orig", ".save", ".tmp", ".swp"} {
		base = strings.TrimSuffix(base, mark)
	}
	return fileName{dir: "/" + dir, base: base}
}

// is takes patterns with spaces between them.
func (f fileName) is(patterns string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		ending := pattern[strings.LastIndexAny(pattern, "*]")+1:]
		if !strings.HasSuffix(f.base, ending) { // Hooks ask about whole folders, and this is far quicker than a match.
			continue
		}
		if matched, _ := path.Match(pattern, f.base); matched { // The patterns are our own.
			return true
		}
	}
	return false
}

func (f fileName) isIn(folder string) bool { return strings.Contains(f.dir, "/"+folder+"/") }

// hasWord reports whether one of the words stands whole in the text, between the marks that part a name.
func (fileName) hasWord(text, words string) bool {
	wanted := strings.Fields(words)
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("/._- ", r) })
	return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(wanted, part) })
}

func (f fileName) isExample() bool {
	return f.hasWord(f.base, "example examples sample samples template tmpl tpl") || f.is("*.dist *.defaults *.schema*")
}

// isSource is for code and prose. Their names may speak of secrets, but what they say must be seen to be judged.
func (f fileName) isSource() bool {
	const source = " .go .py .pyi .js .mjs .cjs .ts .mts .cts .tsx .jsx .vue .svelte .rs .java .kt .scala .rb .php" +
		" .cs .c .cc .cpp .h .hpp .m .swift .dart .ex .erl .hs .lua .pl .proto .tf .sql .html .css .scss .svg" +
		" .md .mdx .rst .adoc "
	return strings.Contains(source, " "+path.Ext(f.base)+" ")
}

func (f fileName) isEnv() bool {
	if f.is(".env *.env .envrc .flaskenv .dev.vars") {
		return true
	}
	return f.is(".env.* .env-* .env_* .envrc.* .dev.vars.* *.env.*") && (!f.isSource() || f.is(".env*.php"))
}

func (f fileName) isCredentials() bool {
	return f.is(".npmrc .yarnrc.yml .pypirc [._]netrc .authinfo *htpasswd .htdigest .pgpass pgpass.conf " +
		".pg_service.conf .my.cnf .mylogin.cnf .git-credentials .dockercfg .dockerconfigjson .s3cfg .boto " +
		".vault-token .terraformrc .databrickscfg rclone.conf kubeconfig *.kubeconfig " +
		"*.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.keytab id_rsa id_dsa id_ecdsa id_ed25519")
}

// isToolLogin is for files whose plain name means secrets only in one tool's folder.
func (f fileName) isToolLogin() bool {
	return f.isIn(".kube") && f.is("config*") ||
		f.isIn(".docker") && f.is("config.json") ||
		f.isIn(".ssh") && !f.is("*.pub config known_hosts* authorized_keys*") ||
		f.isIn("gh") && f.is("hosts.yml") ||
		f.isIn(".m2") && f.is("settings*.xml") ||
		f.isIn(".gradle") && f.is("gradle.properties") ||
		f.isIn("wireguard") && f.is("*.conf") ||
		f.isIn("etc") && f.is("shadow") ||
		f.isIn(".envs") || f.isIn(".env.d")
}

func (f fileName) isNamedForSecrets() bool {
	const words = "secret secrets credential credentials creds password passwords passwd kubeconfig apikey apikeys"
	switch {
	case f.isIn(".github") && f.isIn("workflows"):
		return false
	case f.is("*.sh *.bash *.zsh *.fish *.ps1"): // Such as secrets.sh, which is sourced, but not rotate-secrets.sh.
		return slices.Contains(strings.Fields(words), strings.Trim(strings.TrimSuffix(f.base, path.Ext(f.base)), "."))
	}
	return f.hasWord(f.base, words) || f.hasWord(f.dir, "secrets credentials") ||
		f.is("auth.json token token.json token.txt .token *.token *[_\\-]token api[_\\-]key* "+
			"*service[_\\-]account*.json "+
			"serviceaccountkey.json *-adminsdk-*.json local.settings.json key.properties keystore.properties "+
			"vault.yml vault.yaml .vault[_\\-]pass*")
}

// IsEnvFile reports whether the file holds real settings for an environment, as opposed to an example of them.
func IsEnvFile(name string) bool {
	f := fileNameOf(name)
	return f.isEnv() && !f.isExample()
}

// IsCredentialsFile reports whether the name is one that a tool keeps keys or passwords under.
func IsCredentialsFile(name string) bool { return fileNameOf(name).isCredentials() }

// IsSecretFile reports whether a file is of a kind that is meant for secrets. Mask cannot know them all by
// their shape, so none of its values may be stored or shown. The content may be a part, a diff, or empty.
func IsSecretFile(name, content string) bool {
	f := fileNameOf(name)
	switch {
	case f.isEnv():
		return !f.isExample()
	case f.isSource():
		return false
	case declaresSecrets(content):
		return true
	case f.isExample():
		return false
	}
	isTerraform := f.is("*.tfvars *.tfvars.json *.pkrvars.hcl *.tfstate *.tfstate.*")
	isPrivate := (isTerraform || f.is("id_rsa* id_ecdsa* id_ed25519*")) && !f.is("*.pub")
	return isPrivate || f.isCredentials() || f.isToolLogin() || f.isNamedForSecrets()
}

// declaresSecrets knows a Kubernetes Secret and a kubeconfig, in YAML or JSON, whatever their names.
func declaresSecrets(content string) bool {
	return hasField(content, "kind", "Secret") || hasField(content, "stringData", "") ||
		hasField(content, "kind", "Config") && hasField(content, "clusters", "")
}

// hasField looks for "key: value", with or without quotes. An empty value stands for any.
func hasField(content, key, value string) bool {
	for {
		_, rest, found := strings.Cut(content, key)
		if !found {
			return false
		}
		content = rest
		rest, isKey := strings.CutPrefix(strings.TrimLeft(rest, `"'\ `), ":")
		rest, matches := strings.CutPrefix(strings.TrimLeft(rest, "\"'\\ \t"), value)
		valueEnds := value == "" || rest == "" || !isKeyByte(rest[0])
		if isKey && matches && valueEnds {
			return true
		}
	}
}
