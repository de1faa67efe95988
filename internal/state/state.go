// Package state knows every path in beckon's state folder, and reads and writes its small versioned files.
// A new file needs a name and a method here, and a line in own.go, so that a purge removes it.
package state

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
)

// The names in the state folder.
const (
	cardsDB    = "cards.db"
	cardsLock  = "cards.lock"
	serveLock  = "serve.lock"
	serveLog   = "serve.log"
	serveBell  = "serve"
	hookLog    = "hook.log"
	pauses     = "off.json"
	pruned     = "pruned"
	budget     = "model.json"
	made       = "made.jsonl"
	verdicts   = "verdicts.jsonl"
	writes     = "writes.jsonl"
	placesLock = "places.lock"

	bellFolder      = "bell"
	filesFolder     = "files"
	inboxFolder     = "inbox"
	installedFolder = "installed"
	memoryFolder    = "memory"
	pageFolder      = "page"
	rulesFolder     = "rules"
	sessionsFolder  = "sessions"
	treesFolder     = "trees"
)

// The suffixes of files that come in numbers, or that accompany another.
const (
	// MemorySuffix ends the name of a repository's memory, and PlaceSuffix that of the note on a work tree.
	MemorySuffix = ".db"
	PlaceSuffix  = ".place"
	// TrailSuffix follows a memory's path, for what earlier turns have tried.
	TrailSuffix = ".trail"
	// BackupSuffix follows an install record's path, for the copy of a project's settings.
	BackupSuffix = ".backup"
	// LockSuffix follows the path of the file that the lock guards.
	LockSuffix = ".lock"
)

// Dir is the state folder.
type Dir string

func (d Dir) join(folder, name string) string { return filepath.Join(string(d), folder, name) }

// Cards is the store of cards, mail and sessions.
func (d Dir) Cards() string { return d.join("", cardsDB) }

// CardsLock is held during each transaction of that store.
func (d Dir) CardsLock() string { return d.join("", cardsLock) }

// ServeLock is held while `serve` or `setup` runs.
func (d Dir) ServeLock() string { return d.join("", serveLock) }

// ServeLog has the output of the service.
func (d Dir) ServeLog() string { return d.join("", serveLog) }

// ServeBell changes when `serve` has something to do.
func (d Dir) ServeBell() string { return d.join(bellFolder, serveBell) }

// HookLog is the journal of the hooks' failures.
func (d Dir) HookLog() string { return d.join("", hookLog) }

// Pauses says where beckon is switched off.
func (d Dir) Pauses() string { return d.join("", pauses) }

// Pruned was written when old state was last removed.
func (d Dir) Pruned() string { return d.join("", pruned) }

// Budget counts the tokens that the optional model has used today.
func (d Dir) Budget() string { return d.join("", budget) }

// Made is the journal of what beckon has made outside the state folder.
func (d Dir) Made() string { return d.join("", made) }

// Verdicts is the journal of what the detectors found.
func (d Dir) Verdicts() string { return d.join("", verdicts) }

// Writes is the journal of the files that each session wrote.
func (d Dir) Writes() string { return d.join("", writes) }

// Installed is the folder of the install records.
func (d Dir) Installed() string { return d.join("", installedFolder) }

// InstallRecord says that a client's hooks are in the settings file with this absolute path.
func (d Dir) InstallRecord(client, settings string) string {
	return d.join(installedFolder, fmt.Sprintf("%s-%.6x", client, sha256.Sum256([]byte(settings))))
}

// Memory is the folder of every repository's memory.
func (d Dir) Memory() string { return d.join("", memoryFolder) }

// PlacesLock is held while a repository is matched with its memory.
func (d Dir) PlacesLock() string { return d.join(memoryFolder, placesLock) }

// PageKeys is the folder of the page's sign-ins.
func (d Dir) PageKeys() string { return d.join("", pageFolder) }

// PageKey stands for a secret of some kind, which cannot be read back from it.
func (d Dir) PageKey(kind, secret string) string {
	return d.join(pageFolder, fmt.Sprintf("%s-%x", kind, sha256.Sum256([]byte(secret))))
}

// Rules is the folder of the rules that the owner has put in force.
func (d Dir) Rules() string { return d.join("", rulesFolder) }

// RulesOf has those of the repository with this digest.
func (d Dir) RulesOf(digest string) string { return d.join(rulesFolder, digest+".json") }

// Trees has a folder for each work tree.
func (d Dir) Trees() string { return d.join("", treesFolder) }

// Tree is the folder of the work tree whose root has this digest. What is in it is the turn package's own.
func (d Dir) Tree(digest string) string { return d.join(treesFolder, digest) }

// KeptFiles is the folder of the files that go with cards and mail.
func (d Dir) KeptFiles() string { return d.join("", filesFolder) }

// KeptFile has the bytes with this digest.
func (d Dir) KeptFile(digest string) string { return d.join(filesFolder, digest) }

// PartialFile has as much of those bytes as another machine has sent so far.
func (d Dir) PartialFile(digest, sender string) string {
	return d.join(filesFolder, fmt.Sprintf("%s.from-%.6x", digest, sha256.Sum256([]byte(sender))))
}

// Inboxes has an Inbox for each session, and nothing else. An agent may be allowed to read it.
func (d Dir) Inboxes() string { return d.join("", inboxFolder) }

// Inbox has the files that the owner has sent to a session. The id must pass cards.CheckSessionID.
func (d Dir) Inbox(session string) string { return d.join(inboxFolder, session) }

// InboxFile is where the kept file with this digest lies in a session's inbox.
func (d Dir) InboxFile(session, digest, extension string) string {
	return filepath.Join(d.Inbox(session), digest[:inboxDigits]+extension)
}

// inboxDigits is how much of its digest names a file in an inbox.
const inboxDigits = 16

// Sessions has a folder for each session.
func (d Dir) Sessions() string { return d.join("", sessionsFolder) }

// Session returns a session's folder. The id must pass cards.CheckSessionID.
func (d Dir) Session(id string) Session { return Session(d.join(sessionsFolder, id)) }
