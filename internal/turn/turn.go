// Package turn joins the scope detector to a real repository. It keeps a
// turn's baseline, finds what has changed since and by whom, and words the report.
package turn

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/detect/scope"
	"beckon/internal/sys/git"
	"beckon/internal/sys/redact"
)

// ErrNoBaseline means that no turn has begun.
var ErrNoBaseline = errors.New("there is no baseline; a prompt takes one, and so does `beckon start`")

// Store holds the latest turn of one session, or of one work tree that is used without hooks.
type Store struct {
	stateDir, dir, session string
	config                 config.Config
}

// ForSession returns the store that a session's hooks use.
func ForSession(stateDir string, cfg config.Config, session string) Store {
	return Store{stateDir, filepath.Join(cards.Open(stateDir).SessionDir(session), "turn"), session, cfg}
}

// ForTree returns the store that `beckon start` uses.
func ForTree(stateDir string, cfg config.Config, repo git.Repo) Store {
	return Store{stateDir, treeDir(stateDir, repo), "", cfg}
}

func treeDir(stateDir string, repo git.Repo) string {
	return filepath.Join(stateDir, "trees", digest(repo.Root))
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return fmt.Sprintf("%x", sum[:12])
}

func (store Store) mask(s string) string { return redact.Mask(s, store.config.Secrets()...) }

// Turn is a baseline, a request, and what has been said about the changes so far.
type Turn struct {
	Began time.Time
	// Root is the work tree's top folder. Fault says why there is no baseline, if there is none.
	Root, Fault string
	// Trees has the work tree, and then its submodules.
	Trees []tree

	Request []string
	// Read has what the agent read of a request that is written down elsewhere.
	Read []string
	// Logs has the output of checks that failed, when the request does not say where the work is.
	Logs []string
	// Permitted has the files whose edit the owner allowed in this turn.
	Permitted []string
	// LastWords are the agent's, for a prompt that only agrees with them.
	LastWords string
	// Kept has the risks that the owner has accepted. It outlasts the turn.
	Kept []string
	// Changes are this turn's, as of its last check.
	Changes []pastChange `cbor:"Deeds"`
	// Past has those of earlier turns, and the last Recent of them are of the one before.
	Past   []pastChange
	Recent int
	// Told has the last verdict given on each file.
	Told map[string]string
	// Verdicts are those of the last whole check, for when the copies are gone.
	Verdicts []verdict

	Review Review

	store Store
}

func (store Store) path() string { return filepath.Join(store.dir, "baseline") }

// missedPath is where a baseline is set aside, once a later prompt has made it the wrong one.
func (store Store) missedPath() string { return filepath.Join(store.dir, "missed") }

// Load returns the latest turn, or ErrNoBaseline.
func (store Store) Load() (*Turn, error) {
	t, err := load[Turn](store.path())
	if errors.Is(err, fs.ErrNotExist) {
		t, err = store.loadMissed()
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errTorn) {
		err = ErrNoBaseline
	}
	t.store = store
	return &t, err
}

// loadMissed returns a turn that checks nothing, and has only what outlasts a turn.
func (store Store) loadMissed() (Turn, error) {
	last, err := load[Turn](store.missedPath())
	if err != nil {
		return Turn{}, err
	}
	const fault = "this turn has no baseline, as its prompt was not seen"
	card := Review{Card: last.Review.Card, OnCard: last.Review.OnCard, Seals: last.Review.Seals}
	return Turn{Began: last.Began, Root: last.Root, Fault: fault, Kept: last.Kept, Past: last.past(), Review: card}, nil
}

// Miss is for a turn whose prompt was not taken in, so that its work is not judged against the request before.
// It needs no free space.
func (store Store) Miss() error {
	_ = os.Remove(store.ownJournal()) // Its lines are passed over by their times, if it stays.
	err := os.Rename(store.path(), store.missedPath())
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return os.Remove(store.path())
}

// Forget drops the latest turn.
func (store Store) Forget() error { return os.RemoveAll(store.dir) }

// Save stores the turn.
func (t *Turn) Save() error {
	if err := save(t.store.path(), t); err != nil {
		return err
	}
	_ = os.Remove(t.store.missedPath()) // There is seldom one.
	return nil
}

// promptTimeout is when a prompt stops waiting for what a check can do without: the index, and copies of dirty files.
const promptTimeout = 1300 * time.Millisecond

// Begin starts a turn in the work tree that holds dir. If no baseline can be
// taken, the turn's Fault says why. The error is only for a turn that could not be stored.
func (store Store) Begin(ctx context.Context, dir, prompt string) (*Turn, error) {
	last, err := store.Load()
	if err != nil && !errors.Is(err, ErrNoBaseline) {
		return nil, err
	}
	if err := store.Miss(); err != nil { // This stands if the process is killed, or the disk is full.
		return nil, err
	}
	t := &Turn{Began: time.Now(), Kept: last.Kept, Past: last.past(), Recent: len(last.Changes), store: store}
	prompt = strings.TrimPrefix(prompt, "\ufeff")
	if strings.TrimSpace(prompt) != "" {
		t.Request = scope.Follow(last.Request, last.LastWords, store.maskEnds(prompt))
	}
	if len(t.Request) > 1 && len(last.Request) > 0 && t.Request[0] == last.Request[0] {
		t.Read, t.Logs = last.Read, last.Logs
	}
	if err := t.takeBaseline(ctx, dir); err != nil {
		t.Fault = err.Error()
	}
	if t.Root != "" && t.Root != last.Root {
		t.Past, t.Recent = nil, 0
	}
	t.readDocuments(dir, prompt)
	return t, t.Save()
}

func (t *Turn) takeBaseline(ctx context.Context, dir string) error {
	repo, err := git.Open(dir)
	if err != nil {
		return err
	}
	t.Root = repo.Root
	deadline := t.Began.Add(promptTimeout)
	indexed := meanwhile(func() {
		ctx, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		t.store.refreshIndex(ctx, repo)
	})
	defer indexed()
	t.Trees, err = t.store.snapshot(ctx, repo, deadline)
	if err != nil {
		return err
	}
	return t.storeOverflow()
}

// meanwhile starts some work. A panic in it comes out of wait, where the caller can recover,
// instead of ending the process.
func meanwhile(work func()) (wait func()) {
	ended := make(chan any, 1)
	go func() {
		defer func() { ended <- recover() }()
		work()
	}()
	return func() {
		if cause := <-ended; cause != nil {
			panic(cause)
		}
	}
}

// maskEnds masks a text, with any passwords. Of one that is too long for a hook's time, it keeps the two ends.
func (store Store) maskEnds(s string, passwords ...string) string {
	mask := func(part string) string { return store.mask(redact.MaskKnown(part, passwords...)) }
	const each, margin = 80_000, 10_000
	if len(s) <= 2*each {
		return mask(s)
	}
	// A secret that is cut in two may not be known for one, so a margin by each cut is dropped.
	start, end := mask(s[:each]), mask(s[len(s)-each:])
	start, end = start[:max(0, len(start)-margin)], end[min(len(end), margin):]
	return strings.ToValidUTF8(start+"\n"+scope.RequestsLeftOut+"\n"+end, "")
}

// Widen adds an agreed plan or a chosen option to the request.
func (t *Turn) Widen(more string) { t.Request = scope.Widen(t.Request, t.store.maskEnds(more)) }

// Hear adds the owner's own words to the request.
func (t *Turn) Hear(reply string) {
	t.Request = scope.Reply(t.Request, t.LastWords, t.store.maskEnds(reply))
}

// End keeps the agent's last words.
func (t *Turn) End(lastWords string) { t.LastWords = t.store.maskEnds(lastWords) }
