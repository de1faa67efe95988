package faultrun

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// An audit compares what was done with what the store holds, what the agents were told and what the chats show.
type audit struct {
	*run
	problems []string
	// stale counts the spare copies that were never brought up to date.
	stale [chats]int
	// tally is for the log, which shows that the run did what it set out to.
	tally map[string]int
}

// check allows the last retries and edits some time. A repeat or a misrouting never goes away, so it still fails.
func (r *run) check(scripts []*script) {
	const timeout, shown = 45 * time.Second, 20
	var a audit
	for limit := time.Now().Add(timeout); ; time.Sleep(200 * time.Millisecond) {
		for _, agent := range r.agents {
			for agent.step() {
			}
		}
		a = r.audit(scripts)
		if len(a.problems) == 0 || time.Now().After(limit) {
			break
		}
	}
	r.T.Logf("seed %d, %d cards: %v; %v; stale spare copies %v", *seed, len(scripts), r, a.tally, a.stale)
	if len(a.problems) > 0 {
		some := a.problems[:min(len(a.problems), shown)]
		r.T.Errorf("%d problems, among them:\n%s", len(a.problems), strings.Join(some, "\n"))
	}
}

func (r *run) audit(scripts []*script) audit {
	a := audit{run: r, tally: map[string]int{}}
	stored := map[string]cards.Card{}
	testkit.Check(r.T, cards.Open(r.Beckon+"/state").View(func(tx *cards.Tx) error {
		for _, c := range tx.OpenSince(time.Time{}) {
			stored[c.ID] = c
		}
		return nil
	}))
	for _, s := range scripts {
		card := stored[s.id]
		if card.Title != s.title || card.Origin.Session != s.session {
			a.fail(s, "the store holds %+v", card)
			continue
		}
		a.tally[string(card.Status)]++
		a.checkChoice(s, card)
		a.checkNotes(s, card)
		a.checkLetters(s, card)
		for chat := range chats {
			a.checkMessages(s, card, chat)
		}
	}
	// Telegram has no way to find a message whose send was never answered. Only these faults can leave one.
	most := int(r.kills.Load() + r.cuts.Load() + r.lostResponses.Load())
	if a.stale[0] > most || a.stale[1]+a.stale[2] > 0 {
		problem := fmt.Sprintf("%v spare copies are stale, where the faults explain %d on Telegram", a.stale, most)
		a.problems = append(a.problems, problem)
	}
	return a
}

func (a *audit) fail(s *script, format string, args ...any) {
	a.problems = append(a.problems, fmt.Sprintf("%s #%s: ", s.title, s.id)+fmt.Sprintf(format, args...))
}

func (a *audit) via(place int) string {
	if place == terminal {
		return cards.ViaTerminal
	}
	return a.dms[place].Name
}

// isOwed reports whether an act may not be lost. Only a tap on Discord or Slack may, until it is acknowledged.
func (a *audit) isOwed(x *act) bool {
	return x.confirmed.Load() != nil || x.place != terminal && (x.kind != tap || a.via(x.place) == "Telegram")
}

// checkChoice wants one of the owner's choices to stand, if any arrived, and none to have been overtaken.
func (a *audit) checkChoice(s *script, card cards.Card) {
	chosen := slices.DeleteFunc(slices.Clone(card.Mail), func(m cards.Mail) bool { return m.Option == "" || m.Default })
	defaults := slices.DeleteFunc(slices.Clone(card.Mail), func(m cards.Mail) bool { return !m.Default })
	overdue := card.Status == cards.StatusOpen && card.IsDue(time.Now()) // One that was offered again is not.
	if len(chosen) > 1 || len(defaults) > 1 || len(defaults) > 0 && !s.expires || overdue {
		a.fail(s, "it is %s, with the mail %+v", card.Status, card.Mail)
	}
	explained := len(chosen) == 0
	for _, x := range s.acts {
		if x.kind != tap && x.kind != typeChoice {
			continue
		}
		key, _ := optionOf(x.place)
		won := len(chosen) > 0 && chosen[0].Option == key && chosen[0].Via == a.via(x.place)
		confirmed := x.confirmed.Load()
		explained = explained || won
		switch {
		case won:
			a.tally["won in "+a.via(x.place)]++
			if x.place == terminal && confirmed == nil {
				a.fail(s, "the terminal was refused, and yet won")
			}
		case !a.isOwed(x):
			a.tally["refused or never acknowledged"]++
		case len(chosen) == 0 || x.place == terminal || confirmed != nil && chosen[0].At.After(*confirmed):
			a.fail(s, "the choice in %s was lost; the mail is %+v", a.via(x.place), card.Mail)
		default:
			a.tally["came second"]++
		}
	}
	if !explained {
		a.fail(s, "the owner never chose %+v", chosen[0])
	}
}

func (a *audit) checkNotes(s *script, card cards.Card) {
	var typed, mailed []string
	for _, x := range s.acts {
		switch x.kind {
		case typeNote:
			typed = append(typed, x.text+" in "+a.via(x.place))
		case intrude:
			a.tally["intrusions"]++
		}
	}
	for _, m := range card.Mail {
		if m.Option == "" {
			mailed = append(mailed, m.Text+" in "+m.Via)
		}
	}
	slices.Sort(typed)
	slices.Sort(mailed)
	a.tally["notes"] += len(typed)
	if !slices.Equal(typed, mailed) {
		a.fail(s, "the owner typed %q, and the mail has %q", typed, mailed)
	}
}

// checkLetters wants each piece of mail told once, in order, and to its own session alone.
func (a *audit) checkLetters(s *script, card cards.Card) {
	for session, agent := range a.agents {
		var want []cards.Mail
		if session == s.session {
			want = card.Mail
		}
		if !slices.EqualFunc(agent.letters[s.id], want, func(letter string, m cards.Mail) bool {
			content := cmp.Or(m.Text, "(key "+m.Option+")")
			return strings.HasPrefix(letter, m.ID+",") && strings.Contains(letter, content) && !m.Unread()
		}) {
			a.fail(s, "%s was told %q, want %+v", session, agent.letters[s.id], want)
		}
	}
}

func (a *audit) checkMessages(s *script, card cards.Card, chat int) {
	dm := a.dms[chat]
	copies := dm.Find("\nAsks: "+s.title+"\n", "#"+s.id)
	if len(copies) == 0 && card.Status == cards.StatusAnswered {
		return // It was answered before its turn to be sent.
	}
	stale := slices.DeleteFunc(slices.Clone(copies), func(m fakechat.Message) bool { return isTrue(m, card, dm.Name) })
	a.stale[chat] += len(stale)
	actedOn := slices.ContainsFunc(s.acts, func(x *act) bool {
		isActedOn := func(m fakechat.Message) bool { return m.ID == x.on }
		return x.place == chat && x.kind != intrude && a.isOwed(x) && slices.ContainsFunc(stale, isActedOn)
	})
	if len(stale) == len(copies) || actedOn || len(stale) > 0 && chat != 0 {
		a.fail(s, "it is %s with the mail %+v, but %s shows %+v", card.Status, card.Mail, dm.Name, copies)
	}
}

func isTrue(m fakechat.Message, card cards.Card, chat string) bool {
	const shownMail = 3
	open, recent := card.Status == cards.StatusOpen, card.Mail[max(0, len(card.Mail)-shownMail):]
	for _, mail := range recent {
		option, _ := card.Option(mail.Option)
		where := ""
		if mail.Via != chat && !mail.Default {
			where = " elsewhere (in " + mail.Via + ")"
		}
		if !strings.Contains(m.Text, where+": "+cmp.Or(option.Label, "“"+mail.Text+"”")+". It was picked up") {
			return false
		}
	}
	invites := strings.Contains(m.Text, "Tap, or reply") || strings.Contains(m.Text, "You can still choose")
	return strings.Count(m.Text, "It was picked up") == len(recent) && open == (len(m.Buttons) > 0) && open == invites
}
