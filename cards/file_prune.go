package cards

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"beckon/internal/records"
)

// Files are pruned after FileRetention, and the oldest sooner while their folder holds more than FileRoom.
// One that has yet to reach the owner or an agent stays.
const (
	FileRetention = 7 * 24 * time.Hour
	FileRoom      = 500 << 20
)

// checkRoom stops new files once pruning has fallen far behind, or has found nothing that may go.
func (s *Store) checkRoom(size int64) error {
	const most = 2 * FileRoom
	if size+sizeOf(filesIn(s.file.Dir.KeptFiles())) > most {
		return fmt.Errorf("there is no room for another file: %d MiB of them are kept already", most>>20)
	}
	return nil
}

type storedFile struct {
	path    string
	size    int64
	written time.Time
}

// filesIn lists the files at any depth, oldest first.
func filesIn(folder string) (files []storedFile) {
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil // There may be no such folder yet.
		}
		if info, err := entry.Info(); err == nil {
			files = append(files, storedFile{path, info.Size(), info.ModTime()})
		}
		return nil
	})
	slices.SortFunc(files, func(a, b storedFile) int { return a.written.Compare(b.written) })
	return files
}

func sizeOf(files []storedFile) (size int64) {
	for _, f := range files {
		size += f.size
	}
	return size
}

// pruneFiles removes kept files and those in the inboxes.
func (s *Store) pruneFiles() error {
	const justKept = time.Hour // Its card or mail may be yet to come.
	dir := s.file.Dir
	folders := [][]storedFile{filesIn(dir.KeptFiles()), filesIn(dir.Inboxes())}
	if len(folders[0])+len(folders[1]) == 0 {
		return nil
	}
	var awaited map[string]bool
	err := s.View(func(tx *Tx) error {
		awaited = tx.awaitedFiles()
		return nil
	})
	if err != nil {
		return err
	}
	for _, files := range folders {
		size := sizeOf(files)
		for _, f := range files {
			age := s.Now().Sub(f.written)
			mayGo := age > FileRetention || size > FileRoom && age > justKept
			if mayGo && !awaited[filepath.Base(f.path)] && dir.IsKeptOrReceived(f.path) && os.Remove(f.path) == nil {
				size -= f.size
			}
		}
	}
	return nil
}

// awaitedFiles returns the names on disk of those that a chat, another machine or an agent has yet to get.
func (tx *Tx) awaitedFiles() map[string]bool {
	awaited := map[string]bool{}
	var ids []string
	for _, key := range append(tx.db.Keys(records.Outbox, "", ""), tx.db.Keys(records.Mailbox, "", "")...) {
		ids = append(ids, key[strings.LastIndexByte(key, '/')+1:])
	}
	for _, c := range tx.Cards(ids) {
		if c.File != nil {
			awaited[c.File.ID] = true
		}
		for _, m := range slices.DeleteFunc(c.Mail, func(m Mail) bool { return !m.Unread() }) {
			for _, f := range m.Files {
				awaited[filepath.Base(f.Path)] = true
			}
		}
	}
	for _, machine := range tx.Mirrors().OwedMachines() {
		for _, o := range tx.Orders(machine) {
			for _, f := range o.Parcel.Files {
				awaited[f.ID] = true
			}
		}
	}
	return awaited
}
