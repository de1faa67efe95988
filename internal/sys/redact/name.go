package redact

import (
	"cmp"
	"strings"
)

// A name says how likely its value is to be a secret.
type name int

const (
	ordinary name = iota
	// vague names hold a secret only if the value looks random.
	vague
	// likely names are common in code too.
	likely
	certain
)

// switchWords begin the name of a setting about a secret, as in --ask-pass and existingSecret.
const switchWords = "no ask prompt use require allow show skip has is enable disable existing pull forgot generate"

func nameOf(word string) name {
	word = strings.TrimLeft(word, "-")
	if len(word) < 2 {
		return ordinary
	}
	n := nameByEnding(word)
	if n > vague && hasPart(word, switchWords) {
		return vague
	}
	return n
}

// nameByEnding goes by the last letter first, since it is asked about every word.
func nameByEnding(word string) name {
	switch word[len(word)-1] | 0x20 {
	case 'a':
		return nameIf(certain, endsWith(word, "keydata"))
	case 'c':
		return nameIf(certain, endsWith(word, "mnemonic"))
	case 'd':
		if endsWith(word, "password", "passwd") || word == "IDENTIFIED" ||
			isVariable(word) && endsWithPart(word, "pwd") {
			return certain
		}
		return max(nameIf(likely, endsWith(word, "pwd", "secretid", "sessionid", "sessid")),
			nameIf(vague, endsWith(word, "seed") || isOneOf(word, "appid", "sid")))
	case 'e':
		return max(nameIf(certain,
			endsWith(word, "passphrase", "passcode", "secretkeybase", "seedphrase", "secretvalue")),
			nameIf(vague, endsWith(word, "signature", "cookie", "license", "accesscode")))
	case 'g':
		return max(nameIf(certain, endsWith(word, "secretstring")), nameIf(vague, isOneOf(word, "sig")))
	case 'h':
		return max(nameIf(certain, isOneOf(word, "_auth", "masterauth")), nameIf(vague, endsWith(word, "auth")))
	case 'k':
		return nameIf(certain, isOneOf(word, "psk") || endsWithPart(word, "psk"))
	case 'l':
		return nameIf(likely, endsWith(word, "credential"))
	case 'n':
		return nameEndingInN(word)
	case 'r':
		return nameIf(likely, endsWith(word, "pepper"))
	case 's':
		return nameEndingInS(word)
	case 't':
		return max(nameIf(certain, endsWith(word, "secret")),
			nameIf(likely, isVariable(word) && endsWithPart(word, "salt")),
			nameIf(vague, endsWith(word, "salt", "jwt") || endsWithPart(word, "pat") || word == "PAT"))
	case 'w':
		return max(nameIf(certain, endsWithPart(word, "pw") || isOneOf(word, "rootpw", "bindpw")),
			nameIf(likely, isOneOf(word, "pw") || strings.HasSuffix(word, "Pw")))
	case 'y':
		return nameOfKey(word)
	}
	return ordinary
}

func nameIf(n name, holds bool) name {
	if holds {
		return n
	}
	return ordinary
}

func nameEndingInN(word string) name {
	switch {
	case endsWith(word, "authtoken", "accesstoken", "apitoken"), isVariable(word) && endsWithPart(word, "token", "pin"):
		return certain
	case endsWith(word, "token"):
		return nameIf(likely, !hasPart(word, "page next continuation pad eos bos unk"))
	}
	return nameIf(vague, endsWithPart(word, "login") || endsWith(word, "session"))
}

func nameEndingInS(word string) name {
	switch {
	case endsWith(word, "credentials", "creds"):
		return likely
	case !endsWith(word, "pass"), endsWith(word, "bypass", "compass", "askpass", "proxypass"):
		return ordinary
	case isVariable(word), endsWith(word, "storepass", "keypass", "requirepass", "becomepass", "sshpass") &&
		word != "sshpass":
		return certain
	}
	return nameIf(likely, word != "sshpass")
}

// nameOfKey knows that most keys only pick something out: a row, a file, an entry of a cache.
func nameOfKey(word string) name {
	switch {
	case !endsWith(word, "key"), word == "user.signingkey": // Git's is the id of one.
		return ordinary
	case endsWith(word, "apikey", "accesskey", "secretkey", "privatekey", "accountkey", "authkey", "masterkey",
		"signingkey", "encryptionkey", "licensekey", "presharedkey"):
		return certain
	case hasPart(word, "public pub publishable primary foreign sort cache partition idempotency object project"),
		endsWith(word, "publickey", "cachekey", "pubkey"):
		return ordinary
	}
	return vague
}

// isAboutSecret is true of a name that has a secret's in it, as DB_PASSWORD_READONLY and api_keys do.
func isAboutSecret(word string) bool {
	return dash.some(word) && hasPart(word, "password passwords secret secrets token tokens keys signing") &&
		!hasPart(word, publicNames) && !hasPart(word, "arn url")
}

// withoutSuffix drops what tells several secrets of one name apart, as in API_KEY_2 or DB_PASSWORD_PROD.
func withoutSuffix(word string) string {
	if digit.at(word, len(word)-1) {
		return cmp.Or(strings.TrimRight(word, "0123456789_"), word)
	}
	i := strings.LastIndexByte(word, '_')
	if i > 0 && isOneOf(word[i+1:], "prod", "production", "staging", "dev", "test", "live", "ci", "old", "new",
		"confirmation") {
		return word[:i]
	}
	return word
}

// isVariable is true of a name in the style of the environment's.
func isVariable(word string) bool { return !lower.some(word) && upper.some(word) }

// endsWith compares with endings in small letters, and passes over the word's case, - and _.
func endsWith(word string, endings ...string) bool {
	for _, ending := range endings {
		i, j := len(word)-1, len(ending)-1
		for ; i >= 0 && j >= 0; i-- {
			if word[i]|0x20 == ending[j] {
				j--
			} else if !dash.at(word, i) {
				break
			}
		}
		if j < 0 {
			return true
		}
	}
	return false
}

// endsWithPart is for short endings, which must follow a separator: DB_PASS, but neither PASS nor bypass.
func endsWithPart(word string, parts ...string) bool {
	i := strings.LastIndexAny(word, "-_.")
	return i > 0 && isOneOf(word[i+1:], parts...)
}
