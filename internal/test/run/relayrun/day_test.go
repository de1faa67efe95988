package relayrun

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/fake/fakenet"
	"beckon/internal/test/testkit"
)

var earlier = flag.String("earlier", "", "the path of a beckon from before files, to run beside this one")

// A duo is a hub and a laptop, each a real `beckon serve`. The laptop has a session in a repository.
type duo struct {
	dm          *fakechat.Telegram
	hub, laptop *testkit.Home
	repo        testkit.Repo
	// program is the laptop's beckon.
	program     string
	laptopServe *testkit.Process
}

func newDuo(t *testing.T, hubProgram, laptopProgram string) duo {
	t.Parallel()
	server, dm := fakenet.NewNATS(t), fakechat.NewTelegram(t)
	table := func(name string) string {
		return fmt.Sprintf("[notify]\ngrace = 0\n[relay]\nurl = %q\nname = %q\n", server.Wire().URL, name)
	}
	d := duo{dm: dm, program: laptopProgram}
	d.hub, d.laptop = testkit.NewHome(t, dm.Config+table("home")), testkit.NewHome(t, table("laptop"))
	d.repo = d.laptop.Repo()
	d.hook("UserPromptSubmit")
	testkit.Start(t, d.hub.Command(hubProgram, "serve"))
	d.hub.Run("relay", "wait")
	d.laptopServe = testkit.Start(t, d.laptop.Command(laptopProgram, "serve"))
	d.laptop.Run("relay", "wait")
	testkit.Eventually(t, "the session", func() bool { return strings.Contains(d.hub.Run("status"), "shop-api") })
	return d
}

// hook plays Claude Code, and returns what its model would be told.
func (d duo) hook(event string) string {
	cmd := d.laptop.Command(d.program, "hook", "claude")
	const payload = `{"session_id":"s1","hook_event_name":%q,"prompt":"Fix the cart","cwd":%q}`
	cmd.Stdin = strings.NewReader(fmt.Sprintf(payload, event, d.repo.Dir))
	output, err := cmd.Output()
	testkit.Check(d.laptop.T, err)
	return string(output)
}

func (d duo) awaitMail(part string) (told string) {
	testkit.Eventually(d.laptop.T, "mail with "+part, func() bool {
		told = d.hook("PostToolBatch")
		return strings.Contains(told, part)
	})
	return told
}

const png = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"

func photoAct(caption string) fakechat.Act {
	return fakechat.Act{Text: caption, Files: []fakechat.File{{Name: "a.png", Image: true, Content: []byte(png)}}}
}

func TestTheOwnerSeesAnotherMachinesWorkAndSendsItAPhoto(t *testing.T) {
	d := newDuo(t, testkit.Binary(t), testkit.Binary(t))
	d.repo.Write("cart.go", "package cart\n")
	d.repo.Write(".env", "MODE=hidden\n")
	d.dm.Type("/diff")
	testkit.Lacks(t, d.dm.Await("+package cart").Text, "hidden")
	d.dm.Type("/file .env")
	d.dm.Await("is meant for secrets")
	d.repo.Write("long.txt", strings.Repeat("a line\n", 50_000))
	d.dm.Type("file long.txt")
	if got := d.dm.AwaitFile("long.txt").File.Content; string(got) != d.repo.Read("long.txt") {
		t.Errorf("the owner got %d bytes", len(got))
	}
	d.laptop.Run("send", d.laptop.Write("tmp/page.png", png), "The new page")
	if got := d.dm.AwaitFile("page").File; !got.Image || string(got.Content) != png {
		t.Errorf("the owner got %+v", got)
	}
	d.dm.Await("The new page")

	d.dm.Do(photoAct("tell s1 make it so"))
	told, inbox := d.awaitMail("make it so"), d.laptop.Beckon+"/state/inbox/s1/"
	received, err := os.ReadDir(inbox)
	testkit.Check(t, err)
	testkit.Contains(t, told, inbox+received[0].Name())
	t.Log(d.dm.Phone(), told)
}

func needEarlier(t *testing.T) string {
	if *earlier == "" {
		t.Skip("it needs -earlier")
	}
	return *earlier
}

func TestAnEarlierSpokeGetsWordsAndTheOwnerIsToldWhatItCannotDo(t *testing.T) {
	d := newDuo(t, testkit.Binary(t), needEarlier(t))
	d.dm.Type("/diff")
	d.dm.Do(photoAct("tell s1 make it so"))
	testkit.Eventually(t, "two refusals", func() bool { return len(d.dm.Find("laptop is too old")) == 2 })
	d.dm.Type("tell s1 plain words")
	testkit.Lacks(t, d.awaitMail("plain words"), "make it so")
	testkit.Lacks(t, d.hub.Run("status")+d.laptop.Run("status"), "dropped")
}

func TestAnEarlierHubShowsAReportAndSaysThatItTakesNoFile(t *testing.T) {
	d := newDuo(t, needEarlier(t), testkit.Binary(t))
	d.laptop.Run("send", d.laptop.Write("tmp/page.png", png))
	d.dm.Await("page.png", "too old for files")
	_, err := cards.Open(d.laptop.Beckon + "/state").Raise(cards.Card{
		Kind: cards.Notice, Title: "Finished", Origin: cards.Origin{Session: "s1"},
		Summary: strings.Repeat("界", cards.MaxAnswerLen), Diff: strings.Repeat("+a line\n", 30_000),
		Report: &cards.Report{Lines: []cards.ReportLine{{Mark: "✗", Text: "go test failed", Wrong: true}}},
	})
	testkit.Check(t, err)
	d.dm.Reply(d.dm.Await("Finished", "✗ go test failed"), "plain words")
	d.awaitMail("plain words")
	testkit.Lacks(t, d.hub.Run("status")+d.laptop.Run("status"), "dropped")
}
