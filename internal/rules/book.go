package rules

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"beckon/detect/prose"
	"beckon/internal/state"
	"beckon/internal/sys/git"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/text"
)

const bookVersion = 1

// Book has the rules in force in one clone, and so in all its work trees.
type Book struct {
	// Root is the top of the work tree that it was opened in.
	Root  string
	Rules []Rule

	path string
	// key is the clone's identity, which another clone in the same folder does not have.
	key string
}

type storedBook struct {
	state.Format
	Rules []Rule `json:"rules"`
}

// Open returns the book of the repository around dir, or git.ErrNoRepository.
func Open(stateDir, dir string) (*Book, error) {
	repo, err := git.Open(dir)
	if err != nil {
		return nil, err
	}
	_, clone := gitdir.Identify(repo.Root)
	path := state.Dir(stateDir).RulesOf(fmt.Sprintf("%.8x", sha256.Sum256([]byte(clone.Key))))
	var stored storedBook
	err = state.Load(path, bookVersion, &stored)
	if errors.Is(err, state.ErrDamaged) {
		return nil, fmt.Errorf("%w; remove it, and accept the rules again with `beckon rules`", err)
	}
	return &Book{Root: repo.Root, Rules: stored.Rules, path: path, key: clone.Key}, err
}

// Has reports whether the very rule is in force.
func (b *Book) Has(rule Rule) bool {
	return slices.ContainsFunc(b.Rules, func(r Rule) bool { return r.ID == rule.ID })
}

// Add puts a rule in force, in place of any that it contradicts. Only the owner's yes may lead here.
func (b *Book) Add(rule Rule) {
	b.Rules = slices.DeleteFunc(b.Rules, func(r Rule) bool { return r.isAbout(rule) || r.isRivalOf(rule) })
	b.Rules = append(b.Rules, rule)
}

func (r Rule) isRivalOf(other Rule) bool {
	return r.Kind == Manager && other.Kind == Manager && slices.Contains(prose.RivalManagers(r.Subject), other.Subject)
}

// Remove takes a rule out of force.
func (b *Book) Remove(id string) error {
	i := slices.IndexFunc(b.Rules, func(r Rule) bool { return r.ID == id })
	if i < 0 {
		return fmt.Errorf("no rule %q is in force here; `beckon rules --list` shows those that are", text.Clip(id, 40))
	}
	b.Rules = slices.Delete(b.Rules, i, i+1)
	return nil
}

// Save stores what was added and removed.
func (b *Book) Save() error {
	if len(b.Rules) > 0 {
		return state.Save(b.path, bookVersion, &storedBook{Rules: b.Rules})
	}
	if err := os.Remove(b.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// locate returns the work tree that holds an absolute path, and its name there, if that tree is of this clone.
func (b *Book) locate(path string) (repo git.Repo, name string, isOurs bool) {
	root := gitdir.Root(path)
	repo, err := git.Open(root)
	if root == "" || err != nil {
		return repo, "", false
	}
	if _, clone := gitdir.Identify(repo.Root); clone.Key != b.key {
		return repo, "", false
	}
	name, isOurs = repo.Name(path)
	return repo, name, isOurs
}

// holds reports whether a folder is in this clone. It is false for "", which stands for a folder that is not known.
func (b *Book) holds(dir string) bool {
	if dir == "" {
		return false
	}
	_, _, isOurs := b.locate(dir + "/x")
	return isOurs
}
