package setup

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"beckon/internal/sys/userfile"
)

func stateFolders() []string {
	return []string{"bell", "installed", "memory", "page", "sessions", "trees"}
}

// sortState divides the state folder into what beckon wrote, and what it did not. It goes by
// names, since BECKON_HOME may be a folder that has other things in it, even a state folder.
func sortState(stateDir string) (own, foreign []string) {
	var (
		// A draft of a file has digits after its name.
		ownName = regexp.MustCompile(`^(cards\.(db|db\.new|lock)|serve\.(lock|log)|off\.json\d*|model\.json\.lock|` +
			`((made|verdicts|writes)\.jsonl|hook\.log)(\.old|\.lock)?|bell/serve|installed/[a-z]+-[0-9a-f]{12}(\.backup)?\d*|` +
			`memory/([0-9a-f]{16}\.place\d*|places\.lock)|` +
			`memory/[0-9a-f]{16}\.db(\.trail)?(\.lock|\.new|\d*)|page/[a-z]+-[0-9a-f]{64}\d*|trees/[0-9a-f]{24})$`)
		sessionFile = regexp.MustCompile(`^(lock|bell|claims|plugin|turn|watch\.lock|told-[0-9a-f]{16}|(main|opinion|subagent-.+)\.json\d*|steps\.jsonl(\.old|\.lock)?)$`)
		ledgerStart = regexp.MustCompile(`^\{"version":\d+,"day":`)
	)
	state := os.DirFS(stateDir)
	isSession := func(name string) bool {
		entries, err := fs.ReadDir(state, name)
		return path.Dir(name) == "sessions" && err == nil &&
			!slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !sessionFile.MatchString(e.Name()) })
	}
	isLedger := func(name string) bool { // Its name is too common to go by.
		if strings.TrimRight(name, "0123456789") != "model.json" {
			return false
		}
		data, _ := userfile.Read(filepath.Join(stateDir, name), 1<<10) // What cannot be read stays.
		return ledgerStart.Match(data)
	}
	_ = fs.WalkDir(state, ".", func(name string, entry fs.DirEntry, err error) error { // A folder that cannot be read is left.
		switch full := filepath.Join(stateDir, filepath.FromSlash(name)); {
		case err != nil || name == "." || entry.IsDir() && slices.Contains(stateFolders(), name):
			return nil
		case ownName.MatchString(name) || isLedger(name) || entry.IsDir() && isSession(name):
			own = append(own, full)
		default:
			foreign = append(foreign, full)
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return own, foreign
}
