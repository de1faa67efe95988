package redact

import "strings"

// followers has, for each letter, those that often come next in the words of source code.
var followers = [26]string{
	"bcdgiklmnprstuvwy", "aeijlorsuy", "acehiklmorstu", "adeilorsu", "abcdefgilmnopqrstvwxy", "aefiloru", "ehilnorsu",
	"aeiot", "abcdefglmnoprstvxz", "aosu", "eis", "adefilostuy", "abeimopsu", "acdefgiklnostuv", "abcdfgiklmnoprstuvw",
	"aeiloprstuy", "u", "acdefgiklmnoprstuvy", "acehiklmopstuy", "acdefhilmoprstuy", "abcefilmnprst", "aei", "aehinor",
	"ceipt", "pst", "e",
}

// noise weighs each pair of neighbours by how much likelier it is in random text than in names. Names score below 0.
func noise(text string) (score int) {
	for i := 1; i < len(text); i++ {
		last, next := classOf(text[i-1]), classOf(text[i])
		isRare := last&letter != 0 && strings.IndexByte(followers[text[i-1]|0x20-'a'], text[i]|0x20) < 0
		switch {
		case last&alnum == 0 || next&alnum == 0, last == digit && next == digit:
		case last == digit:
			score += 6
		case next == digit:
			score += 4
		case last == lower && next == upper && lower.at(text, i-2): // As in camelCase.
			score--
		case last == lower && next == upper:
			score += 6
		case isRare && last == lower:
			score += 3
		case isRare:
			score += 5
		case last == lower:
			score -= 4
		case next == lower:
			score -= 2
		}
	}
	return score
}

func isNoise(text string) bool {
	const shortest = 10
	return len(text) >= shortest && noise(text) >= len(text) && isVaried(text)
}

// isVaried is false of a ruler, or of a test runner's progress.
func isVaried(text string) bool {
	const least = 7
	var seen [256]bool
	kinds := 0
	for _, c := range []byte(text) {
		if !seen[c] {
			seen[c] = true
			kinds++
		}
	}
	return kinds >= least
}

func isHex(text string) bool {
	return text != "" && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}

// isHexLogin is true of a user and a password that were both drawn in hex.
func isHexLogin(text string) bool {
	const shortest = 8
	user, password, _ := strings.Cut(text, ":")
	return min(len(user), len(password)) >= shortest && isHex(user+password)
}

func isUUID(text string) bool {
	return len(text) == 36 && strings.Count(text, "-") == 4 && text[8] == '-' &&
		isHex(strings.ReplaceAll(text, "-", ""))
}

// isGenerated is true of what a machine drew. It may be a key, or as well a digest or an id.
func isGenerated(v string) bool {
	const long = 16
	if blank.some(v) || hasExtension(v) {
		return false
	}
	isLongDraw := len(v) >= long && (isHex(strings.TrimPrefix(v, "0x")) && letter.some(v) || looksRandom(v))
	return isLongDraw || isUUID(v) || isNoise(v) && !isPhrase(v)
}

// hasExtension is true of the name of a file or a host.
func hasExtension(v string) bool {
	const longest = 5
	i := strings.LastIndexByte(v, '.')
	fits := i > 0 && len(v)-i > 2 && len(v)-i <= longest+1
	return fits && lower.at(v, i+1) && (lower | digit).all(v[i+1:]) && (dotted | sign).all(v)
}

const (
	passwordSymbols = "!@#$%^&*?"
	longestPassword = 64
)

// looksLikePassword is true of a word that would make a poor name: a random one, or one that was made
// to meet a rule for passwords.
func looksLikePassword(v string) bool {
	const shortest = 7
	isOneWord := len(v) >= shortest && len(v) <= longestPassword && !blank.some(v) && letter.some(v)
	if !isOneWord || isPlaceholder(v) || isPath(v) {
		return false
	}
	mixesCase := upper.some(v) && lower.some(v)
	if mixesCase && isNoise(v) && !hasExtension(v) && !strings.Contains(v, "://") {
		return true
	}
	if strings.ContainsAny(v, "/\\=:,()[]{}<>|;") || hasExtension(strings.Replace(v, "@", "", 1)) || v[0] == '-' {
		return false
	}
	if strings.ContainsAny(v[1:], passwordSymbols) {
		return digit.some(v) && !dot.some(v) || upper.some(v) && strings.ContainsAny(v[1:len(v)-1], "!@#$")
	}
	if isHex(v) { // Such as a commit's id.
		return false
	}
	number := digit.back(v, len(v))
	isTerm := isListed(v[number:], "16 32 64 128 256 384 512 25519") // As in base64.
	endsInNumber := len(v)-number >= 2 && number >= 4 && !isTerm && lower.some(v)
	isPlainWord := alnum.all(v) && (endsInNumber || digitsForLetters(v) >= 2)
	isCapitalised := dashed.all(v) && upper.some(v) && (endsInNumber || digitsForLetters(v) >= 1)
	return isPlainWord || isCapitalised
}

// digitsForLetters counts the digits that stand within a word, as in s3cr3t.
func digitsForLetters(v string) (n int) {
	for i := range len(v) {
		if strings.IndexByte("013457", v[i]) >= 0 && letter.at(v, i-1) && lower.at(v, i+1) {
			n++
		}
	}
	return n
}

// isPort is true of a port, and of a mapping of ports or of user ids.
func isPort(v string) bool {
	v = strings.TrimSuffix(strings.TrimSuffix(v, "/tcp"), "/udp")
	return strings.Trim(v, "0123456789.:-[]") == "" && (len(v) <= 5 || strings.Contains(v, ":"))
}
