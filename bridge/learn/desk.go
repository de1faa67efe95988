package learn

import (
	"cmp"

	"beckon/bridge/recall"
	"beckon/config"
	"beckon/detect/memory"
)

// Desk answers people's questions to memory.
type Desk struct {
	StateDir string
	Config   config.Config
}

// Open returns the memory of the repository around dir, with the latest answers in it.
func (d Desk) Open(dir string) *memory.Store {
	_ = Cards(d.StateDir, d.Config) // They stay queued, and the hooks and `serve` report the fault.
	return memory.For(d.StateDir, dir, d.Config.Secrets()...)
}

// Recall implements bridge.Memory, with as much as fits a phone.
func (d Desk) Recall(dir, words string) (string, bool, error) {
	store := d.Open(dir)
	return forPhone(recall.Recall(store, recall.Query(store, store.Root(), words)))
}

// Brief implements bridge.Memory.
func (d Desk) Brief(dir, path string) (string, bool, error) {
	store := d.Open(dir)
	return forPhone(recall.Brief(store, recall.Name(store, store.Root(), cmp.Or(path, "."))))
}

func forPhone(a recall.Answer, err error) (string, bool, error) {
	const most = 4
	for i, s := range a.Sections {
		a.Sections[i].Items = s.Items[:min(len(s.Items), most)]
	}
	return a.Text(), len(a.Sections) > 0, err
}
