package loss

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"beckon/detect"
	"beckon/detect/files"
	"beckon/detect/shell"
	"beckon/internal/sys/journal"
)

// A spell is a time in which the session's calls could have changed files.
type spell struct {
	// From and To are in nanoseconds since 1970, which are cheaper to write and read than dates.
	From, To int64
	// Paths are the files and folders that the calls named.
	Paths []string `json:",omitempty"`
	// Copies has the source and the target of each copy that they made.
	Copies [][2]string `json:",omitempty"`
	// Anywhere means that a program ran which may write any file. Builds means one that leaves the sources alone.
	Anywhere bool `json:",omitempty"`
	Builds   bool `json:",omitempty"`
	// Packages means that a package manager ran, and Lasts that something was left running.
	Packages bool `json:",omitempty"`
	Lasts    bool `json:",omitempty"`
}

func (s Session) spellsPath() string { return filepath.Join(s.dir, "calls.jsonl") }

// record costs calls that only look nothing, and others one line.
func (s Session) record(calls []shell.Call, dir string, since time.Time) error {
	var sp spell
	for _, call := range calls {
		switch {
		case call.Tool == detect.Edit && call.Result != detect.Failed && filepath.IsAbs(call.Path):
			sp.Paths = append(sp.Paths, call.Path)
		case call.Tool == detect.Edit && call.Result != detect.Failed && call.Path != "":
			sp.Paths = append(sp.Paths, filepath.Join(dir, call.Path))
		case call.Tool == detect.Shell && call.OnlyLooks():
		case call.Tool == detect.Shell:
			s.addCommand(&sp, call, dir)
		default:
			sp.Anywhere = sp.Anywhere || call.MayWrite
			sp.Builds = sp.Builds || call.Tool == detect.Wait
		}
	}
	if len(sp.Paths)+len(sp.Copies) == 0 && !sp.Anywhere && !sp.Builds && !sp.Packages {
		return nil
	}
	now := time.Now()
	if since.IsZero() { // No hook came before these calls, so what is older than they could be stays the owner's.
		since = now.Add(-time.Second)
	}
	sp.From, sp.To = since.UnixNano(), now.UnixNano()
	return journal.AppendUnbounded(s.spellsPath(), sp)
}

func (s Session) addCommand(sp *spell, call shell.Call, dir string) {
	reach := call.Reach(dir)
	// What was taken for a path may be a secret.
	if len(reach.Paths) > 0 && s.mask(call.Input) != call.Input {
		reach = shell.Reach{Anywhere: true}
	}
	if copies := copiesBy(call, dir); len(copies) > 0 && s.mask(call.Input) == call.Input {
		sp.Copies = append(sp.Copies, copies...)
	}
	sp.Paths = append(sp.Paths, reach.Paths...)
	sp.Anywhere = sp.Anywhere || reach.Anywhere
	sp.Packages = sp.Packages || reach.Packages
	sp.Builds = sp.Builds || call.Does.Any(shell.Runs) || call.Git("commit push") // Hooks run too.
	sp.Lasts = sp.Lasts || call.Background
}

// slack allows for a file's time, which comes from a coarser clock.
func slack(at time.Time) time.Duration {
	if at.Nanosecond() == 0 { // Some file systems keep whole seconds, or even pairs of them.
		return 2 * time.Second
	}
	return 10 * time.Millisecond
}

// explains reports whether the calls could have made a change to a file, at some time.
func (sp spell) explains(f file, at time.Time, resolve func(string) string) bool {
	if at.Add(slack(at)).UnixNano() < sp.From {
		return false
	}
	if at.UnixNano() > sp.To {
		return sp.Lasts && f.isByProduct()
	}
	isNamed := func(path string) bool {
		path = resolve(path)
		return f.path == path || strings.HasPrefix(f.path, path+"/")
	}
	return sp.Anywhere || slices.ContainsFunc(sp.Paths, isNamed) ||
		sp.Builds && f.isByProduct() || sp.Packages && files.Of(f.Path).IsPackaging()
}

// isByProduct reports whether a build or a test could have left the file, while the owner may be editing sources.
func (f file) isByProduct() bool {
	p := files.Of(f.Path)
	isWritten := p.IsCode() || p.IsDoc() || strings.HasPrefix(p.Base, ".env")
	return p.IsOutput() || p.IsSnapshot() || p.IsLockfile() || f.Untracked && !isWritten
}
