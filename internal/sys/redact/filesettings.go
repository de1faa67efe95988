package redact

import (
	"slices"
	"strings"
)

// MaskPasswords is for a config file that is not meant for secrets, such as database.yml. It masks each
// setting that is named like a secret, whatever its value looks like, and leaves the others.
func MaskPasswords(name, content string) string {
	if fileNameOf(name).isSource() {
		return content
	}
	lines := strings.Split(content, "\n")
	inPassword := false
	for i, masked := range strings.Split(MaskValues(content), "\n") {
		key, _ := strings.CutSuffix(masked, Masked)
		isContinued := strings.Trim(key, " \t-") == ""
		inPassword = isPasswordKey(key) || inPassword && isContinued
		if inPassword {
			lines[i] = masked
		} else if old, _ := cutKey(strings.TrimLeft(lines[i], " \t#;")); isPasswordKey(old) { // It is commented out.
			lines[i] = lines[i][:strings.Index(lines[i], old)] + old + Masked
		}
	}
	return strings.Join(lines, "\n")
}

// Passwords returns the values that a file for secrets names as secrets, to be masked wherever else they turn up.
// It leaves out any that could be an ordinary word, a path or a piece of a command.
func Passwords(content string) (found []string) {
	for line := range strings.Lines(strings.TrimPrefix(content, "\uFEFF")) {
		key, value := cutKey(strings.TrimSpace(line))
		value, _, _ = strings.Cut(value, " #")
		value = strings.Trim(value, `"', `)
		isPath := strings.Contains(value, "/") && strings.Contains(value, ".") || strings.HasPrefix(value, "/")
		if isPasswordKey(key) && !isPlainName(key, value) && !isPath && !strings.ContainsAny(value, " \t;&|<>`(){}") {
			found = append(found, value)
		}
	}
	return found
}

// isPlainName reports whether a value could as well be a word, a script, or the name of a database or a bucket.
// Masking one of those in a command would hide what it acts on.
func isPlainName(key, value string) bool {
	const longestWord = 12
	if strings.Trim(value, "abcdefghijklmnopqrstuvwxyz-_.") != "" {
		return false
	}
	isKey := strings.HasSuffix(strings.ToLower(strings.TrimRight(key, "\"'=: \t")), "key")
	return len(value) <= longestWord || isKey || strings.Contains(value, ".")
}

// isPasswordKey takes a key as written, with its quotes and what joins it to its value.
func isPasswordKey(key string) bool {
	key = strings.ToLower(strings.TrimRight(key, "\"'=: \t0123456789_"))
	endings := []string{
		"pass", "password", "passwd", "passphrase", "pw", "pwd", "pin", "secret", "token", "key", "key_base", "salt",
		"auth", "credential", "credentials",
	}
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(key, ending) })
}

// NamesSecretFile reports whether a command, or a tool's input, has the path of a file for secrets in it.
func NamesSecretFile(text string) bool {
	separates := func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`;&|<>()[]{},=:*\\", r) }
	text = strings.ReplaceAll(text, "</", " ") // A closing tag is no path.
	for word := range strings.FieldsFuncSeq(text, separates) {
		isURL := strings.HasPrefix(word, "//") && !strings.HasPrefix(word, "///")
		isCode := strings.HasSuffix(word, "process.env") || strings.HasSuffix(word, "meta.env")
		isFolder := strings.HasSuffix(word, "/") || strings.HasSuffix(word, "...")
		// A bare "password" is far more often a word than a file.
		mayBeFile := strings.ContainsAny(word, "./") || word == "credentials" || IsCredentialsFile(word)
		isOther := isURL || isCode || isFolder
		if mayBeFile && !isOther && IsSecretFile(word, "") {
			return true
		}
	}
	return false
}

// MaskAssignments masks the value of each NAME=value in code that writes a file for secrets.
// It stops at a quote or an operator and leaves a call alone, so what the code does stays in view.
func MaskAssignments(code string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(code, "=")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteByte('=')
		name := before[len(strings.TrimRight(before, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")):]
		end := strings.IndexAny(after+" ", " \t\r\n'\"\\;&|<>`$(){}[")
		isCode := end < len(after) && strings.Contains("([", after[end:end+1])
		if strings.ToLower(name) != name && end > 0 && after[0] != '=' && !isCode {
			out.WriteString(Masked)
			after = after[end:]
		}
		code = after
	}
}
