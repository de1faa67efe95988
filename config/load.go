package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/agnivade/levenshtein"

	"beckon/internal/redact"
	"beckon/internal/text"
)

// maxBytes also bounds nesting, whose cost in the TOML parser is quadratic.
const maxBytes = 16 << 10

// file is the config as written. Values stay untyped until checked, so that
// one bad value neither hides the next nor costs a hook the good ones.
type file struct {
	Mode, Hold value
	Notify     struct{ Grace value }
	Telegram   struct {
		Token, Owner value
		TokenEnv     value `toml:"token_env"`
		TokenFile    value `toml:"token_file"`
		APIURL       value `toml:"api_url"`
	}
}

var knownKeys = []string{
	"mode", "hold", "notify", "notify.grace", "telegram",
	"telegram.token", "telegram.token_env", "telegram.token_file", "telegram.owner", "telegram.api_url",
}

// Load reads the file at path. A missing file means the defaults. The error
// names every problem; even then the Config is usable, with a default in
// place of each setting that could not be read.
func Load(path string) (Config, error) {
	source, err := read(path)
	if err != nil {
		return Default(), err
	}
	return parse(path, source)
}

func read(path string) (string, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxBytes+1))
	if len(data) > maxBytes {
		return "", fmt.Errorf("%s: larger than the limit of %d KiB", path, maxBytes>>10)
	}
	return string(data), err
}

func parse(path, source string) (Config, error) {
	cfg := Default()
	if source == "" {
		return cfg, nil
	}
	var f file
	meta, err := toml.Decode(source, &f)
	if err != nil {
		return cfg, fmt.Errorf("%s: %s", path, syntaxProblem(source, err))
	}

	var c checker
	c.unknown(meta.Undecoded())
	c.mode(f.Mode, &cfg.Mode)
	c.duration("hold", f.Hold, &cfg.Hold, MaxHold)
	c.duration("notify.grace", f.Notify.Grace, &cfg.Notify.Grace, maxGrace)
	cfg.Telegram.Token = c.secret("telegram.token", f.Telegram.Token, f.Telegram.TokenEnv, f.Telegram.TokenFile, filepath.Dir(path))
	c.userID("telegram.owner", f.Telegram.Owner, &cfg.Telegram.Owner)
	c.url("telegram.api_url", f.Telegram.APIURL, &cfg.Telegram.APIURL)
	if len(c.problems) > 0 {
		return cfg, fmt.Errorf("%s: %s", path, redact.Mask(strings.Join(c.problems, "; "), cfg.Secrets()...))
	}
	return cfg, nil
}

func syntaxProblem(source string, err error) string {
	var syntax toml.ParseError
	if !errors.As(err, &syntax) {
		return strings.TrimPrefix(err.Error(), "toml: ")
	}
	lines := strings.Split(source, "\n")
	line := lines[min(max(syntax.Position.Line, 1), len(lines))-1]
	key, written, _ := strings.Cut(line, "=")
	problem := text.Clip(redact.Mask(syntax.Message), 200)
	switch quoted := strings.ContainsAny(written, `"'`); {
	case strings.ContainsAny(line, "“”‘’"):
		problem = `it has curly quotes; use straight ones (")`
	case written != "" && !quoted && !strings.Contains(problem, "already"):
		// The parser's own message would repeat the value, which may be a token.
		problem = fmt.Sprintf(`put the value of %s in quotes (")`, text.Clip(text.Line(text.Clean(key)), 40))
	}
	return fmt.Sprintf("line %d: %s", syntax.Position.Line, problem)
}

func (c *checker) unknown(keys []toml.Key) {
	const mostNamed = 5
	var named []string
	for _, key := range keys {
		// The keys inside an unknown table are the same mistake.
		if len(named) == mostNamed || slices.ContainsFunc(named, func(n string) bool { return strings.HasPrefix(key.String(), n+".") }) {
			continue
		}
		named = append(named, key.String())
		right := nearest(key[len(key)-1], knownKeys)
		place := ""
		if len(key) > 1 && !strings.Contains(right, ".") {
			place = ", above the first [table]"
		}
		c.fail("unknown key %q (did you mean %q%s?)", text.Clip(key.String(), 60), right, place)
	}
}

// nearest returns the candidate most like word. It compares what follows a
// candidate's last dot, which also finds a right key in the wrong table.
func nearest(word string, candidates []string) string {
	word = strings.ToLower(text.Clip(word, 40))
	distance := func(candidate string) int {
		name := candidate[strings.LastIndex(candidate, ".")+1:]
		edits := levenshtein.ComputeDistance(word, name)
		if strings.Contains(word, name) { // Such as bot_token or owner_id.
			return min(edits, 1)
		}
		return edits
	}
	return slices.MinFunc(candidates, func(a, b string) int { return distance(a) - distance(b) })
}
