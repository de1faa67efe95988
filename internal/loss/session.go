// Package loss joins the guard to real repositories. It keeps what the guard knows of a session, and looks up what
// a command would really lose, and whose that is. It changes no file, index or ref of the user's, and uses no network.
package loss

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/detect/guard"
	"beckon/detect/prose"
	"beckon/detect/shell"
	"beckon/detect/watch"
	"beckon/internal/state"
	"beckon/internal/sys/git"
	"beckon/internal/sys/redact"
	"beckon/internal/turn"
)

// The time that git is given before a call, and at any other hook.
const (
	judgeTimeout = 3 * time.Second
	otherTimeout = time.Second
)

// Session is the guard of one session and all its subagents. Use all but Judge under the session's lock.
type Session struct {
	dir    string
	config config.Config
}

// ForSession opens nothing.
func ForSession(stateDir string, cfg config.Config, session string) Session {
	return Session{state.Session(cards.Open(stateDir).SessionDir(session)).Guard(), cfg}
}

func (s Session) mask(text string) string { return redact.Mask(text, s.config.Secrets()...) }

// A ledger is all that is kept of a session, but for the times of its calls.
type ledger struct {
	Version int         `json:"version"`
	Guard   guard.State `json:"guard"`
	// Began is the time of its first prompt, and Settled that of its latest.
	Began   time.Time `json:"began"`
	Settled time.Time `json:"settled"`
	// Trees are by their top folders.
	Trees map[string]*tree `json:"trees,omitempty"`
	// Applied has the stashes that it brought back.
	Applied []string `json:"applied,omitempty"`
}

const ledgerVersion = 1

func (s Session) ledgerPath() string { return filepath.Join(s.dir, "ledger.json") }

// load needs no lock, since the file is replaced whole. One that a crash has torn starts anew.
func (s Session) load() (l ledger, data []byte, err error) {
	data, err = os.ReadFile(s.ledgerPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return l, nil, err
	}
	if json.Unmarshal(data, &l) != nil {
		l = ledger{}
	}
	if l.Version > ledgerVersion {
		return l, nil, errors.New(s.ledgerPath() + " was written by a newer beckon; upgrade this one")
	}
	l.Version = ledgerVersion
	return l, data, nil
}

// update stores what change makes of the ledger.
func (s Session) update(change func(*ledger)) error {
	l, data, err := s.load()
	if err != nil {
		return err
	}
	change(&l)
	changed, err := json.Marshal(l)
	if err != nil || slices.Equal(changed, data) {
		return err
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	draft := s.ledgerPath() + ".new"
	if err := os.WriteFile(draft, changed, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, s.ledgerPath())
}

// Observe takes each entry of the session, a subagent's too. Calls ended just now in dir, and began after since.
func (s Session) Observe(e watch.Entry, dir string, since time.Time) error {
	err := s.record(e.Calls, dir, since)
	restores := slices.ContainsFunc(e.Calls, func(c shell.Call) bool { return c.Does.Any(shell.Restores) })
	if !guard.Matters(e) && !restores {
		return err
	}
	e.Time = time.Now()
	e.Text, e.Question = s.maskEnds(e.Text), s.maskEnds(e.Question)
	if e.Kind == watch.Answer {
		e = s.maskAnswer(e)
	}
	return errors.Join(err, s.update(func(l *ledger) {
		ctx, cancel := context.WithTimeout(context.Background(), otherTimeout)
		defer cancel()
		l.Guard.Observe(e)
		for i, name := range l.Guard.Made {
			l.Guard.Made[i] = s.mask(name)
		}
		look := s.lookup(ctx, l)
		for _, call := range e.Calls {
			look.noteStashes(call, dir)
		}
		if restores {
			look.forgetClean(dir)
		}
	}))
}

// maskEnds masks a text. Of one that is too long for a hook's time, it keeps the two ends.
func (s Session) maskEnds(text string) string {
	const each, margin = 24_000, 10_000
	if len(text) <= 2*each {
		return s.mask(text)
	}
	// A secret that is cut in two may not be known for one, so a margin by each cut is dropped.
	start, end := s.mask(text[:each]), s.mask(text[len(text)-each:])
	return start[:max(0, len(start)-margin)] + "\n" + end[min(len(end), margin):]
}

// maskAnswer keeps nothing of the answer to a request for a secret, which may look like anything.
func (s Session) maskAnswer(e watch.Entry) watch.Entry {
	if (prose.Choice{Question: e.Question, Answer: e.Text}).GivesSecret() {
		e.Text = ""
	}
	e.Options = slices.Clone(e.Options)
	for i, o := range e.Options {
		e.Options[i].Label, e.Options[i].Consequence = s.mask(o.Label), s.mask(o.Consequence)
	}
	return e
}

// Begin notes whose the uncommitted work is, at a prompt in dir. It goes by the turn that has just begun,
// and asks git if that is nil.
func (s Session) Begin(ctx context.Context, dir string, t *turn.Turn) error {
	ctx, cancel := context.WithTimeout(ctx, otherTimeout)
	defer cancel()
	var dirty map[git.Repo][]git.Entry
	if t != nil {
		dirty = t.DirtyAtPrompt()
	} else if repo, err := git.Open(dir); err == nil {
		if status, err := repo.Status(ctx); err == nil {
			dirty = map[git.Repo][]git.Entry{repo: withIgnored(status)}
		}
	}
	return s.update(func(l *ledger) {
		now := time.Now()
		if l.Began.IsZero() {
			l.Began = now
		}
		look := s.lookup(ctx, l)
		for repo, entries := range dirty {
			look.settle(repo, entries)
		}
		l.Settled = now
	})
}
