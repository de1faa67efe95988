package redact

import "strings"

// The ways in which programs take a password.
const (
	attachedOption = "-pPASSWORD" // With a space, the next word is a database.
	userOption     = "-u"         // user:password
)

// passwordOption returns the short option that a program takes a password with, or "".
func passwordOption(program string) string {
	switch program {
	case "mysql", "mysqldump", "mysqladmin", "mariadb", "mariadb-dump":
		return attachedOption
	case "curl":
		return userOption
	case "sshpass", "login", "mongo", "mongosh", "mongodump", "mongorestore":
		return "-p"
	case "redis-cli":
		return "-a"
	case "sqlcmd":
		return "-P"
	}
	return ""
}

func (s *search) isOption(option string, start, end int) bool {
	word := s.text[start:end]
	isLastOfSeveral := strings.HasSuffix(word, "u") && letter.all(word[1:]) && len(word) <= 5 // As in -sSu.
	return strings.HasPrefix(word, option[:2]) || option == userOption && (word == "--user" || isLastOfSeveral)
}

// optionValue masks the value of the option from start to end, and returns how far it has read.
func (s *search) optionValue(option string, start, end int) int {
	at := start + 2
	if option == userOption && (s.text[start+1] != 'u' || s.text[start:end] == "--user") {
		at = min(end+1, len(s.text))
	}
	if option != attachedOption {
		at = blank.skip(s.text, at)
	}
	v := s.value(at)
	if option == userOption {
		colon := strings.IndexByte(s.text[v.start:v.end], ':')
		if colon < 0 {
			return end
		}
		if colon == v.end-v.start-1 { // An API key, with no password.
			return s.add(v.start, v.end-1)
		}
		v.start += colon + 1
	}
	if host, guest, mapped := strings.Cut(s.text[v.start:v.end], ":"); isPlaceholder(s.text[v.start:v.end]) || mapped && digit.all(host+guest) { // Docker's ports.
		return end
	}
	return s.add(v.start, v.end)
}
