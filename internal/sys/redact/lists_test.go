package redact

import (
	"flag"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

// Each list has a command to a line, with ⏎ for a line break, and a mark such as «hex32» where a secret is drawn.
// A "? " stands before those that are known to come out wrong. They count in the figure.
var (
	secretsFile  = flag.String("secrets", "testdata/secrets.txt", "commands that hold a secret")
	innocentFile = flag.String("innocent", "testdata/innocent.txt", "commands that only look as if they might")
)

func commandsIn(t testing.TB, file string) (commands []string) {
	data, err := os.ReadFile(file)
	testkit.Check(t, err)
	for line := range strings.Lines(string(data)) {
		commands = append(commands, strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "⏎", "\n"))
	}
	return commands
}

func drawSecret(chance *rand.Rand, kind string, length int) string {
	const digits, small, capitals = "0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	draw := func(alphabet string, n int) string {
		drawn := make([]byte, n)
		for i := range drawn {
			drawn[i] = alphabet[chance.IntN(len(alphabet))]
		}
		return string(drawn)
	}
	pick := func(words ...string) string { return words[chance.IntN(len(words))] }
	switch kind {
	case "pw":
		return draw(digits+small+capitals, 14)
	case "sym":
		return draw(small+capitals, 2) + draw(digits+small+capitals+"!@#%^&*;-_+", 9) + draw("!#&;",
			1) + draw(small+digits, 2)
	case "human":
		return pick("Marmalade", "Tr0mbone", "bluewhale", "Quince_Tree") + draw(digits, 2+chance.IntN(3))
	case "word":
		return pick("marmalade", "thunderclap", "wheelbarrow")
	case "uuid":
		return draw(digits+"abcdef", 8) + "-4a1b-4c2d-8e3f-" + draw(digits+"abcdef", 12)
	}
	alphabets := map[string]string{
		"hex": digits + "abcdef", "digits": digits, "lower": digits + small, "upper": "234567" + capitals,
		"alnum": digits + small + capitals, "base": digits + small + capitals + "+/",
		"url": digits + small + capitals + "-_",
	}
	return draw(alphabets[kind], length)
}

func fill(template string, seed uint64) (command string, secrets []string) {
	chance, marks := rand.New(rand.NewPCG(seed, uint64(len(template)))), regexp.MustCompile(`«([a-z]+)(\d*)»`)
	return marks.ReplaceAllStringFunc(template, func(mark string) string {
		parts := marks.FindStringSubmatch(mark)
		length, _ := strconv.Atoi(parts[2]) // Most kinds have none.
		secrets = append(secrets, drawSecret(chance, parts[1], length))
		return secrets[len(secrets)-1]
	}), secrets
}

// shows is true if six characters in a row of any secret are left.
func shows(masked string, secrets []string) bool {
	const piece = 6
	for _, secret := range secrets {
		for ; len(secret) >= piece; secret = secret[1:] {
			if strings.Contains(masked, secret[:piece]) {
				return true
			}
		}
	}
	return false
}

func TestListedSecretsAreMasked(t *testing.T) {
	const draws = 20
	templates := commandsIn(t, *secretsFile)
	for way, mask := range map[string]func(string) string{
		"in a permission": func(command string) string { return MaskCommand(command) },
		"in a prompt": func(command string) string {
			return Clean("It's failing, so run " + command + "\nand tell me.")
		},
	} {
		total := 0
		for _, template := range templates {
			template, isKnownMiss := strings.CutPrefix(template, "? ")
			leaks, example, report := 0, "", t.Errorf
			if isKnownMiss {
				report = t.Logf
			}
			for seed := range uint64(draws) {
				command, secrets := fill(template, seed)
				if got := mask(command); shows(got, secrets) {
					leaks, example = leaks+1, got
				}
			}
			total += leaks
			if leaks > draws/5 { // Where only its randomness gives a secret away, a rare one reads as a name.
				report("%s, %d of %d are left: %q", way, leaks, draws, example)
			}
		}
		t.Logf("%s: %d of %d secrets of %d kinds are left", way, total, draws*len(templates), len(templates))
	}
}

func TestListedLookalikesStay(t *testing.T) {
	commands, altered := commandsIn(t, *innocentFile), 0
	for _, command := range commands {
		command, isKnownMiss := strings.CutPrefix(command, "? ")
		report := t.Errorf
		if isKnownMiss {
			report = t.Logf
		}
		if got, asText := MaskCommand(command), Mask(command); got != command || asText != command {
			altered++
			report("got %q, and as text %q", got, asText)
		}
	}
	t.Logf("%d of %d commands have something masked", altered, len(commands))
}
