package bridge

import (
	"testing"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/activity"
	"beckon/internal/state"
	"beckon/internal/sys/proc"
	"beckon/internal/test/testkit"
)

// overdueNotices sweeps each minute of a command that began an hour ago, and returns the notices by their minute.
func overdueNotices(t *testing.T, usual time.Duration, edit func(*cards.Session)) map[int]cards.Card {
	store, began := cards.Open(t.TempDir()), time.Now().Add(-time.Hour)
	files := state.Session(store.SessionDir("s1"))
	command := activity.Command{Text: "go test ./...", Since: began}
	if usual > 0 {
		earlier := activity.Command{Text: "go test ./cart", Since: began}
		testkit.Check(t, activity.Finish(files, "", earlier, began.Add(usual)))
	}
	testkit.Check(t, activity.Begin(files, "helper", command))

	notices := map[int]cards.Card{}
	testkit.Check(t, updateStore(store, func(tx Tx) error {
		tx.RegisterSession(cards.Origin{Session: "s1"}, proc.Process{}, false)
		tx.EditSession("s1", edit)
		for minute := range 60 {
			router := &Router{Store: store, Notify: config.Notify{Silence: 30 * time.Minute}}
			sweeper := sessionSweeper{router: router, swept: began.Add(time.Duration(minute) * time.Minute)}
			session, _ := tx.Session("s1")
			sweeper.reportLongCommand(tx, session)
			if all := tx.OpenSince(began); len(all) > len(notices) {
				notices[minute] = all[len(all)-1]
			}
		}
		return nil
	}))
	return notices
}

func TestACommandThatRunsFarLongerThanUsualIsNamedOnce(t *testing.T) {
	minutes := map[time.Duration]int{0: 9, 4 * time.Second: 5, 3 * time.Minute: 9, 12 * time.Minute: 24}
	for usual, minute := range minutes {
		notices := overdueNotices(t, usual, func(s *cards.Session) { s.Working = true })
		if len(notices) != 1 {
			t.Errorf("usually %v: got %+v", usual, notices)
		}
		testkit.Contains(t, notices[minute].Title, "has been running for", "go test ./...")
	}
}

func TestNoCommandIsOverdueInASessionThatIsIdleOrAtADialog(t *testing.T) {
	for name, edit := range map[string]func(*cards.Session){
		"idle":        func(*cards.Session) {},
		"at a dialog": func(s *cards.Session) { s.Working, s.Desk.Since = true, time.Now() },
	} {
		if notices := overdueNotices(t, 0, edit); len(notices) > 0 {
			t.Errorf("%s: got %+v", name, notices)
		}
	}
}
