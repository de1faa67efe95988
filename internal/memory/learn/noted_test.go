package learn

import (
	"path/filepath"
	"testing"

	"beckon/cards"
	"beckon/internal/memory"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/privacy"
	"beckon/internal/test/testkit"
)

func remembered(t *testing.T, d Lookup, dir string) int {
	t.Helper()
	records, err := memory.For(d.StateDir, dir).Recent(memory.Card, 10)
	testkit.Check(t, err)
	return len(records)
}

// The folder leads elsewhere while the service works, so any look at it would find another memory.
func TestTheServiceRemembersAndRecallsWithoutEnteringTheRepository(t *testing.T) {
	d, repo := Lookup{StateDir: t.TempDir()}, testkit.NewRepo(t)
	repo.Sh("git init -q shop; git init -q other; mkdir shop/api other/api")
	_, err := d.Open(repo.Path("shop")).Add(memory.Record{
		Source: memory.Note, Decision: "retry twice", Files: []string{"api/pay/client.go"},
	})
	testkit.Check(t, err)
	answered(t, d, cards.Origin{Repo: "shop", Dir: repo.Path("shop/api")}, "our office in Zanzibar does")

	repo.Sh("mv shop closed; ln -s other shop")
	testkit.Check(t, ServiceCards(d.StateDir, d.Config))
	for words, want := range map[string]string{"office": "Zanzibar", "api/pay/": "retry twice"} {
		answer, _, err := d.Recall(repo.Path("shop/api"), words)
		testkit.Check(t, err)
		testkit.Contains(t, answer, want)
	}
	repo.Sh("rm shop; mv closed shop")
	if own, other := remembered(t, d, repo.Path("shop")), remembered(t, d, repo.Path("other")); own != 1 || other != 0 {
		t.Errorf("its own repository has %d answers, and the other %d", own, other)
	}
}

func TestTheServiceKeepsAnInnerRepositorysAnswerOutOfTheOuter(t *testing.T) {
	d, repo := Lookup{StateDir: t.TempDir()}, testkit.NewRepo(t)
	repo.Sh("git init -q inner; sleep 0.02")
	d.Open(repo.Dir)
	origin := cards.Origin{Repo: "inner", Dir: repo.Path("inner")}
	card, err := cards.Open(d.StateDir).Raise(cards.Card{Kind: cards.Decision, Title: "Who hosts it?", Origin: origin})
	testkit.Check(t, err)
	reply(t, d, card, "the Zanzibar office does")

	testkit.Check(t, ServiceCards(d.StateDir, d.Config))
	testkit.Check(t, Cards(d.StateDir, d.Config))
	if outer, inner := remembered(t, d, repo.Dir), remembered(t, d, origin.Dir); outer != 0 || inner != 1 {
		t.Errorf("the outer repository has %d answers, and the inner %d", outer, inner)
	}
}

func TestTheServiceDoesNotLookForARepositoryInAProtectedFolder(t *testing.T) {
	d, repo := Lookup{StateDir: t.TempDir()}, testkit.NewRepo(t)
	repo.Sh("git init -q Documents/app; git init -q open; sleep 0.02")
	home := gitdir.Resolve(repo.Dir)
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	before := privacy.Enforced
	privacy.Enforced = true
	t.Cleanup(func() { privacy.Enforced = before })
	origin := cards.Origin{Repo: "app", Dir: filepath.Join(home, "Documents", "app")}
	card, err := cards.Open(d.StateDir).Raise(cards.Card{Kind: cards.Decision, Title: "Who hosts it?", Origin: origin})
	testkit.Check(t, err)
	reply(t, d, card, "the Zanzibar office does")

	// A look at another repository must not go there for the card's sake either.
	_, _, err = d.Recall(filepath.Join(home, "open"), "office")
	testkit.Check(t, err)
	for _, ask := range []func(dir, words string) (string, bool, error){d.Recall, d.Brief} {
		answer, _, err := ask(origin.Dir, "office")
		testkit.Check(t, err)
		testkit.Contains(t, answer, "does not know this repository yet")
	}

	d.Open(origin.Dir) // As a hook or a command does.
	answer, _, err := d.Recall(origin.Dir, "office")
	testkit.Check(t, err)
	testkit.Contains(t, answer, "Zanzibar")
}
