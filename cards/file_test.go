package cards_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"beckon/cards"
	"beckon/internal/state"
	"beckon/internal/sys/proc"
	"beckon/internal/test/testkit"
)

const png = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"

func (s store) keep(name, content string) cards.File {
	s.t.Helper()
	f, err := s.KeepFile(name, []byte(content))
	testkit.Check(s.t, err)
	return f
}

// deliver sends a parcel to the session s1, and returns its letter.
func (s store) deliver(p cards.Parcel) (l cards.Letter) {
	s.t.Helper()
	s.do(func(tx *cards.Tx) {
		_, err := tx.TellParcel("s1", p, "test")
		testkit.Check(s.t, err)
		all := tx.Mailbox("s1")
		l = all[len(all)-1]
	})
	return l
}

func (s store) pruneAfter(d time.Duration) {
	s.t.Helper()
	_, err := s.WithClock(func() time.Time { return time.Now().Add(d) }).Prune()
	testkit.Check(s.t, err)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestAFileLandsInAPrivateInboxUnderANameOfOurOwn(t *testing.T) {
	dir := state.Dir(t.TempDir())
	s := store{cards.Open(string(dir)), t}
	for _, c := range []struct{ name, content, extension string }{
		{"../../.bashrc", png, ".png"},
		{"photo.png", "#!/bin/sh\necho hello\n", ".txt"},
		{"CLAUDE.md", strings.Repeat("界", 5000), ".txt"},
		{"notes.txt", "\x7fELF\x02\x00", ".bin"},
		{"", "%PDF-1.7\n", ".pdf"},
	} {
		f := s.deliver(cards.Parcel{Files: []cards.File{s.keep(c.name, c.content)}}).Files[0]
		content, err := os.ReadFile(f.Path)
		testkit.Check(t, err)
		isOurs := filepath.Dir(f.Path) == dir.Inbox("s1") && filepath.Base(f.Path) == f.ID[:16]+c.extension
		if !isOurs || string(content) != c.content || strings.Contains(f.Name, "/") || f.Image != (c.content == png) {
			t.Errorf("%q became %+v", c.name, f)
		}
		for path, want := range map[string]os.FileMode{f.Path: 0o600, dir.Inbox("s1"): 0o700} {
			if info, _ := os.Stat(path); info.Mode().Perm() != want {
				t.Errorf("%s has the mode %v", path, info.Mode())
			}
		}
	}
	if _, foreign := dir.Sort(); foreign != nil {
		t.Errorf("a purge would leave %q", foreign)
	}
}

func TestABadParcelIsRefusedWithTheReason(t *testing.T) {
	s := open(t)
	photo := s.keep("a.png", png)
	for why, p := range map[string]cards.Parcel{
		"empty":          {Voice: true},
		"no valid id":    {Files: []cards.File{{ID: "../cards.db"}}},
		"no longer kept": {Files: []cards.File{{ID: strings.Repeat("0", 32), Size: 1}}},
		"at most 10":     {Files: make([]cards.File, 11)},
		"send them":      {Files: []cards.File{photo}, Text: strings.Repeat("x", 7000)},
	} {
		err := s.Update(func(tx *cards.Tx) error { return errOf(tx.TellParcel("s1", p, "test")) })
		testkit.Contains(t, fmt.Sprint(err), why)
	}
	_, err := s.KeepFile("film.mov", make([]byte, cards.MaxFileSize+1))
	testkit.Contains(t, fmt.Sprint(err), "film.mov", "20 MiB")
}

func TestALongMessageArrivesWholeWithoutBeckonsOwnToken(t *testing.T) {
	const token = "own-token-of-the-bot"
	s := store{cards.Open(t.TempDir(), token), t}
	words := strings.Repeat("password=hunter2hunter2 and so on\n", 3000)
	p, err := s.KeepWords(words + token)
	testkit.Check(t, err)
	l := s.deliver(p)
	content, err := os.ReadFile(l.Files[0].Path)
	testkit.Check(t, err)
	if string(content) != words+"[withheld by beckon]\n" || !l.Files[0].Words {
		t.Errorf("the file %+v ends in %q", l.Files[0], content[len(content)-50:])
	}
	testkit.Lacks(t, l.Text, "hunter")
}

func TestFilesArePrunedByAgeButNeverBeforeTheyArrive(t *testing.T) {
	dir := state.Dir(t.TempDir())
	s := store{cards.Open(string(dir)), t}
	read := s.deliver(cards.Parcel{Files: []cards.File{s.keep("read", "one")}})
	unread := s.deliver(cards.Parcel{Files: []cards.File{s.keep("unread", "two")}})
	s.do(func(tx *cards.Tx) { tx.PickUp(read.ID) })
	foreign := filepath.Join(dir.KeptFiles(), "thesis.pdf")
	testkit.Check(t, os.WriteFile(foreign, nil, 0o600))

	s.pruneAfter(cards.FileRetention - time.Hour)
	if !exists(read.Files[0].Path) {
		t.Error("a recent file was pruned")
	}
	s.pruneAfter(cards.FileRetention + time.Hour)
	if exists(read.Files[0].Path) || !exists(unread.Files[0].Path) || !exists(foreign) {
		t.Error("the wrong files were pruned")
	}
	if _, err := s.ReadFile(read.Files[0]); !errors.Is(err, cards.ErrFileGone) {
		t.Errorf("reading a pruned file gave %v", err)
	}
}

func TestTheOldestFilesGoFirstWhenThereAreTooMany(t *testing.T) {
	dir := state.Dir(t.TempDir())
	s := store{cards.Open(string(dir)), t}
	var paths []string
	for i := range 3 {
		path, written := dir.KeptFile(s.keep("f", fmt.Sprint(i)).ID), time.Now().Add(time.Duration(i-5)*time.Hour)
		testkit.Check(t, os.Truncate(path, cards.FileRoom*2/5)) // The file is sparse.
		testkit.Check(t, os.Chtimes(path, written, written))
		paths = append(paths, path)
	}
	s.pruneAfter(0)
	if exists(paths[0]) || !exists(paths[1]) || !exists(paths[2]) {
		t.Error("the wrong files were pruned")
	}
	testkit.Check(t, os.Truncate(paths[2], 2*cards.FileRoom))
	_, err := s.KeepFile("f", []byte("more"))
	testkit.Contains(t, fmt.Sprint(err), "no room")
}

func TestPartsMakeAFileOnlyInOrderAndIfTheyMatchItsID(t *testing.T) {
	f := open(t).keep("f", "abcdef")
	dir := state.Dir(t.TempDir())
	s := cards.Open(string(dir))
	add := func(f cards.File, offset int64, piece string, want int64) {
		t.Helper()
		if held, err := s.AddPart("laptop", f, offset, []byte(piece)); held != want || err != nil {
			t.Errorf("%q at %d left %d bytes: %v", piece, offset, held, err)
		}
	}
	if _, err := s.AddPart("laptop", f, 0, []byte("abcxyz")); !errors.Is(err, cards.ErrFileSpoiled) || s.HasFile(f) {
		t.Errorf("other bytes gave %v", err)
	}
	add(cards.File{ID: strings.Repeat("0", 32), Size: 9}, 0, "never", 5)
	add(f, 3, "def", 0)
	add(f, 0, "abc", 3)
	add(f, 0, "abc", 3)
	add(f, 3, "defg", 3)
	add(f, 3, "def", 6)
	add(f, 0, "", 6)
	content, err := s.ReadFile(f)
	testkit.Check(t, err)
	if left, _ := os.ReadDir(dir.KeptFiles()); string(content) != "abcdef" || len(left) != 1 {
		t.Errorf("the file has %q, among %v", content, left)
	}
}

func TestAReportALongAnswerAndALongDiffAreKeptWholeAndMasked(t *testing.T) {
	const secret = "password=hunter2hunter2"
	s := open(t)
	answer, diff := strings.Repeat("🙂", cards.MaxAnswerLen), strings.Repeat("+a line of code\n", 18_000)
	id := s.raise(cards.Card{
		Kind: cards.Notice, Title: "Done", Summary: answer, Diff: diff + "+" + secret,
		Report: &cards.Report{Lines: []cards.ReportLine{{Mark: "beckon:", Text: "ran\n" + secret}}},
	})
	var c cards.Card
	s.do(func(tx *cards.Tx) {
		tx.SetObjection(id, "It prints "+secret)
		tx.SetObjection(id, "A second one")
		c, _ = tx.Card(id)
	})
	if c.Summary != answer || c.Diff != diff+"+password=[masked]" {
		t.Errorf("%d and %d bytes were kept", len(c.Summary), len(c.Diff))
	}
	if got := fmt.Sprint(*c.Report); got != "{[ran password=[masked]] It prints password=[masked]}" {
		t.Errorf("the report is %s", got)
	}

	s.pruneAfter(cards.FileRetention + time.Hour)
	s.do(func(tx *cards.Tx) { c, _ = tx.Card(id) })
	if len(c.Diff) > cards.ShortDiffBytes || !strings.Contains(c.Diff, "code\n(The rest is cut") {
		t.Errorf("after a week, the diff has %d bytes", len(c.Diff))
	}
	id = s.raise(cards.Card{Kind: cards.Notice, Title: "Done", Summary: answer + answer})
	s.do(func(tx *cards.Tx) { c, _ = tx.Card(id) })
	testkit.Contains(t, c.Summary[len(answer):], "🙂\n(The rest of this answer is cut.)")
}

func TestTakingBackGrantsEndsThemAll(t *testing.T) {
	open(t).do(func(tx *cards.Tx) {
		tx.RegisterSession(cards.Origin{Session: "s1"}, proc.Process{}, false)
		tx.EditSession("s1", func(s *cards.Session) {
			s.Allowed, s.Grants = []string{"digest"}, []cards.Grant{{Kind: cards.AllowEdits}}
		})
		testkit.Check(t, errOf(tx.TakeBackGrants("s1", "test")))
		if s, _ := tx.Session("s1"); len(s.Allowed)+len(s.Grants)+len(tx.Mailbox("s1")) > 0 {
			t.Errorf("the session is %+v", s)
		}
	})
}

func TestAFolderIsFoundOnEachMachineThatListsIt(t *testing.T) {
	open(t).do(func(tx *cards.Tx) {
		tx.SetFolders("", []string{"~/src/shop", "/srv/api"})
		for _, m := range []cards.Machine{
			{Name: "laptop", Identity: "new", Online: true},
			{Name: "laptop", Identity: "old"},
			{Name: "ci", Gone: true},
		} {
			tx.Mirrors().SaveMachine(m)
			tx.SetFolders(m.Key(), []string{"~/work/Shop", "two\nlines"})
		}
		for typed, want := range map[string]string{
			"shop": "here:~/src/shop laptop:~/work/Shop", "Laptop:shop": "laptop:~/work/Shop",
			"/srv/api/": "here:/srv/api", "here:~/src/shop": "here:~/src/shop",
			"src": "", "~/src/shop/..": "", "two\nlines": "", "": "",
		} {
			var got []string
			for _, f := range tx.FindFolders(typed) {
				got = append(got, f.FullName())
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%q names %q", typed, got)
			}
		}
	})
}
