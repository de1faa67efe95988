package state

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"beckon/internal/sys/userfile"
)

// A kind of file, as a purge knows it.
type kind struct {
	// pattern is for path.Match.
	pattern string
	// companions are the suffixes of the files that come with it.
	companions []string
	// drafted means that it is replaced through a draft, which has digits after its name, and which a crash may leave.
	drafted bool
}

func plain(pattern string) kind   { return kind{pattern: pattern} }
func drafted(pattern string) kind { return kind{pattern: pattern, drafted: true} }
func journal(pattern string) kind {
	return kind{pattern: pattern, companions: []string{".old", LockSuffix}}
}
func hex(digits int) string { return strings.Repeat("[0-9a-f]", digits) }

// folderKinds lists all that beckon writes in the state folder, but for the sessions and the budget.
func folderKinds() []kind {
	const boltDraft = ".new"
	record := installedFolder + "/[a-z]*-" + hex(12)
	memory := memoryFolder + "/" + hex(16)
	return []kind{
		{pattern: cardsDB, companions: []string{boltDraft}},
		plain(cardsLock),
		plain(serveLock),
		journal(serveLog),
		plain(bellFolder + "/" + serveBell),
		plain(pruned),
		plain(budget + LockSuffix),
		drafted(pauses),
		journal(hookLog),
		journal(made),
		journal(verdicts),
		journal(writes),
		drafted(record),
		drafted(record + BackupSuffix),
		{pattern: memory + MemorySuffix, companions: []string{boltDraft, LockSuffix}, drafted: true},
		{pattern: memory + MemorySuffix + TrailSuffix, companions: []string{LockSuffix}, drafted: true},
		drafted(memory + PlaceSuffix),
		plain(memoryFolder + "/" + placesLock),
		drafted(pageFolder + "/[a-z]*-" + hex(64)),
		plain(treesFolder + "/" + hex(24)),
		drafted(rulesFolder + "/" + hex(16) + ".json"),
		keptKind(),
	}
}

func keptKind() kind {
	return kind{pattern: filesFolder + "/" + hex(32), companions: []string{".from-" + hex(12)}, drafted: true}
}

func receivedKind() kind { return plain(hex(inboxDigits) + ".[a-z]*") }

// IsKeptOrReceived reports whether beckon made this file among the kept ones or in an inbox.
// Like Sort, it goes by names.
func (d Dir) IsKeptOrReceived(file string) bool {
	folder, name := filepath.Dir(file), filepath.Base(file)
	return folder == d.KeptFiles() && keptKind().matches(filesFolder+"/"+name) ||
		filepath.Dir(folder) == d.Inboxes() && receivedKind().matches(name)
}

// sessionKinds lists all that beckon writes in a session's folder.
func sessionKinds() []kind {
	return []kind{
		journal(deeds),
		journal(turns),
		plain(untoldDiff),
		plain(earlierWords),
		plain(sessionLock),
		plain(sessionBell),
		plain(watchLock),
		{pattern: claims, companions: []string{LockSuffix}},
		plain(plugin),
		plain(turnFolder),
		plain(toldPrefix + hex(16)),
		drafted(mainAgent),
		drafted(SubagentPrefix + "?*.json"),
		drafted(opinion),
		journal(steps),
		plain(guardFolder),
		drafted(sessionRules),
		journal(evidence),
		drafted(reviewed),
		plain(runningPrefix + "*.json"),
		journal(durations),
		plain(questionPrefix + "*.json"),
	}
}

func folderNames() []string {
	return []string{
		bellFolder, filesFolder, inboxFolder, installedFolder, memoryFolder, pageFolder, rulesFolder,
		sessionsFolder, treesFolder,
	}
}

func (k kind) matches(name string) bool {
	is := func(suffix string) bool {
		matched, _ := path.Match(k.pattern+suffix, name) // The patterns are well formed.
		return matched
	}
	if is("") || slices.ContainsFunc(k.companions, is) {
		return true
	}
	endsInDigit := strings.TrimRight(name, "0123456789") != name
	return k.drafted && endsInDigit && k.matches(name[:len(name)-1])
}

func isAnyOf(kinds []kind, name string) bool {
	return slices.ContainsFunc(kinds, func(k kind) bool { return k.matches(name) })
}

// Folders returns the folders that beckon makes directly in the state folder.
func (d Dir) Folders() (paths []string) {
	for _, name := range folderNames() {
		paths = append(paths, d.join("", name))
	}
	return paths
}

// Sort divides what is in the state folder into what beckon wrote, and what it did not. It goes by names,
// since BECKON_HOME may be a folder that has other things in it, even a state folder.
func (d Dir) Sort() (own, foreign []string) {
	kinds := folderKinds()
	visit := func(name string, entry fs.DirEntry, err error) error {
		isOwnFolder := err == nil && entry.IsDir() && slices.Contains(folderNames(), name)
		if err != nil || name == "." || isOwnFolder {
			return nil // A folder that cannot be read is left.
		}
		full := d.join("", filepath.FromSlash(name))
		isSession := entry.IsDir() && path.Dir(name) == sessionsFolder && holdsOnly(full, sessionKinds()...)
		isInbox := entry.IsDir() && path.Dir(name) == inboxFolder && holdsOnly(full, receivedKind())
		if isSession || isInbox || isAnyOf(kinds, name) || isBudget(name, full) {
			own = append(own, full)
		} else {
			foreign = append(foreign, full)
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	}
	_ = fs.WalkDir(os.DirFS(string(d)), ".", visit) // visit returns no error.
	return own, foreign
}

func holdsOnly(folder string, kinds ...kind) bool {
	entries, err := os.ReadDir(folder)
	return err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !isAnyOf(kinds, e.Name()) })
}

// isBudget goes by the content too, since the name is a common one.
func isBudget(name, full string) bool {
	if !drafted(budget).matches(name) {
		return false
	}
	data, _ := userfile.Read(full, 1<<10) // What cannot be read stays.
	rest, versioned := strings.CutPrefix(string(data), `{"version":`)
	return versioned && strings.HasPrefix(strings.TrimLeft(rest, "0123456789"), `,"day":`)
}
