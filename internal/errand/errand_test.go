package errand

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"beckon/cards"
	"beckon/internal/sys/proc"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type rig struct {
	Runner
	t    *testing.T
	repo testkit.Repo
}

func newRig(t *testing.T) rig {
	r := rig{Runner{Store: cards.Open(t.TempDir())}, t, testkit.NewRepo(t)}
	r.do(func(tx *cards.Tx) {
		tx.RegisterSession(cards.Origin{Session: "s1", Repo: "shop", Dir: r.repo.Dir}, proc.Process{}, false)
	})
	return r
}

func (r rig) do(change func(*cards.Tx)) {
	r.t.Helper()
	testkit.Check(r.t, r.Store.Update(func(tx *cards.Tx) error { change(tx); return nil }))
}

func (r rig) request(e cards.Errand) {
	e.Session, e.Via = "s1", "Telegram"
	r.do(func(tx *cards.Tx) { testkit.Check(r.t, tx.Request(e)) })
}

func (r rig) notices() (all []cards.Card) {
	r.do(func(tx *cards.Tx) { all = tx.LatestClosed(100) })
	return all
}

// result carries out an errand, which must end in exactly one notice.
func (r rig) result(e cards.Errand) cards.Card {
	r.t.Helper()
	before := len(r.notices())
	r.request(e)
	for range 2 {
		testkit.Check(r.t, r.Drain(r.t.Context()))
	}
	all := r.notices()
	if len(all) != before+1 {
		r.t.Fatalf("%+v left %+v", e, all[before:])
	}
	return all[before]
}

func (r rig) content(c cards.Card) string {
	r.t.Helper()
	content, err := r.Store.ReadFile(*c.File)
	testkit.Check(r.t, err)
	return string(content)
}

func TestAShortDiffIsOnItsCardAndALongOneIsAFile(t *testing.T) {
	r := newRig(t)
	r.repo.Write("a.go", "one\n")
	c := r.result(cards.Errand{Kind: cards.ErrandDiff})
	testkit.Contains(t, c.Diff, "+one")
	if c.Title != "1 file, +1 −0" || !c.Solicited || c.For != "Telegram" || c.Origin.Repo != "shop" || c.File != nil {
		t.Errorf("the notice is %+v", c)
	}
	r.repo.Write("b.go", strings.Repeat("a line of code\n", 40_000)+"the end\n")
	c = r.result(cards.Errand{Kind: cards.ErrandDiff})
	if c.Diff != "" || c.File.Name != "shop.diff" || !strings.HasSuffix(r.content(c), "+the end\n") {
		t.Errorf("the notice is %+v", c)
	}
}

func TestAFileComesMaskedAndARefusalComesInWords(t *testing.T) {
	r := newRig(t)
	r.repo.Write("log/run.log", "password=hunter2hunter2\n")
	r.repo.Write(".env", "A=b\n")
	c := r.result(cards.Errand{Kind: cards.ErrandFile, Args: "log/run.log"})
	if c.Title != "log/run.log" || r.content(c) != "password=[masked]\n" {
		t.Errorf("the notice is %+v", c)
	}
	for why, e := range map[string]cards.Errand{
		"meant for secrets": {Kind: cards.ErrandFile, Args: ".env"},
		"does not exist":    {Kind: cards.ErrandDiff, Args: "none"},
		"Name a file":       {Kind: cards.ErrandFile},
		"cannot do “paint”": {Kind: "paint"},
	} {
		c := r.result(e)
		testkit.Contains(t, fmt.Sprint(c.Title, c.Facts), "was not carried out", why)
	}
}

func TestAnInexactPathMeansTheOneFileThatFitsIt(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"src/Cart.go", "src/tax.go", "old/tax.go", "deploy/.env"} {
		r.repo.Write(name, "a\n")
	}
	for typed, want := range map[string]string{
		"cart.go:3": "src/Cart.go", "tax.go": "does not exist", "art.go": "after “tell”", ".ENV": "meant for secrets",
	} {
		c := r.result(cards.Errand{Kind: cards.ErrandFile, Args: typed})
		testkit.Contains(t, fmt.Sprint(c.Title, c.Facts), want)
	}
}

func TestAnErrandThatACrashCutShortIsBegunAgainButNotForEver(t *testing.T) {
	for crashes, want := range map[int]string{1: "No change", mostAttempts: "stopped each time"} {
		r := newRig(t)
		r.request(cards.Errand{Kind: cards.ErrandDiff})
		r.do(func(tx *cards.Tx) {
			e, _ := tx.NextErrand()
			for range crashes {
				tx.BeginErrand(e.Number)
			}
		})
		testkit.Check(t, r.Drain(t.Context()))
		testkit.Contains(t, fmt.Sprint(r.notices()), want)
	}
}

func TestAnErrandThatChangesSomethingIsNeverBegunTwice(t *testing.T) {
	runs := 0
	k := kind{run: func(context.Context, job) (cards.Card, error) {
		runs++
		panic("a fault")
	}}
	for attempts, want := range []string{"beckon failed at it: a fault", "may or may not have happened"} {
		_, refusal := job{errand: cards.Errand{Attempts: attempts}}.carryOut(t.Context(), k)
		testkit.Contains(t, fmt.Sprint(refusal), want)
	}
	if runs != 1 {
		t.Errorf("it ran %d times", runs)
	}
}

func TestServingListsTheFoldersAndTakesErrandsAsTheyCome(t *testing.T) {
	r, home := newRig(t), t.TempDir()
	t.Setenv("HOME", home)
	r.Config.Start.Folders = []string{home + "/src/shop", "/srv/api"}
	testkit.Check(t, r.Store.Update(r.RecordFolders))
	ctx, stop := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	defer serving.Wait()
	defer stop()
	serving.Go(func() { testkit.Check(t, r.Serve(ctx)) })
	for i := range 2 {
		r.request(cards.Errand{Kind: cards.ErrandDiff})
		testkit.Eventually(t, "the notice", func() bool { return len(r.notices()) == i+1 })
	}
	r.do(func(tx *cards.Tx) {
		found := tx.FindFolders("~/src/shop")
		if path, _ := r.ListedFolder(found[0]); path != home+"/src/shop" {
			t.Errorf("%+v stands for %q", found, path)
		}
	})
	if _, listed := r.ListedFolder(cards.Folder{Path: "/srv"}); listed {
		t.Error("a folder that the config lacks is listed")
	}
}
