package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"beckon/cards"
	"beckon/config"
	"beckon/detect"
	"beckon/detect/orient"
	"beckon/internal/history"
	"beckon/internal/memory"
	"beckon/internal/sys/text"
	"beckon/internal/turn"
)

func (v *visit) world() orient.World {
	w := v.repo.World(v.now)
	w.Changed = func() []string {
		if v.changed == nil {
			_ = v.withTurn(func(ctx context.Context, t *turn.Turn) error { // The scope check reports a fault here.
				v.changed = t.Check(ctx, t.Writes()).Changed()
				return nil
			})
		}
		return v.changed
	}
	return w
}

// orientByPrompt reminds the agent of what was decided before it remembers the prompt, which may change that.
func (v *visit) orientByPrompt(midTurn bool) error {
	if v.off {
		return nil
	}
	take := v.state.Orient.Prompt
	if midTurn {
		take = v.state.Orient.Hear
	} else {
		v.state.Lost = nil
	}
	var err error
	for _, f := range take(v.world(), v.in.Prompt) {
		err = cmp.Or(err, v.record(history.Entry{Detector: string(f.Mode), Action: history.Reminded, Evidence: f.Verdict.Evidence}))
		v.hintAt(f)
	}
	if v.in.Subagent == "" { // A subagent's prompt is another agent's words.
		rules, request := memory.FromPrompt(v.in.Prompt), sync.OnceValue(v.request)
		for i := range rules {
			rules[i].During += "\n" + request()
		}
		v.remember(rules...)
	}
	return err
}

// widenTask takes in words that the agent is about to read for itself, so it needs no reminder.
func (v *visit) widenTask(words string) {
	w := v.world()
	w.Decisions = nil
	v.state.Orient.Hear(w, words)
}

// reorient acts on findings as far as the mode allows.
func (v *visit) reorient(findings []orient.Finding) (err error) {
	for _, f := range findings {
		err = errors.Join(err, v.record(history.Entry{Detector: string(f.Mode), Action: f.Action, Evidence: f.Verdict.Evidence}))
		switch {
		case v.Config.Mode == config.Shadow:
		case f.Action == detect.Hint:
			v.hintAt(f)
		case f.Action == detect.Block:
			err = errors.Join(err, v.raiseLost(f))
		case v.state.Lost[f.Mode] != "":
			err = errors.Join(err, v.followUpLost(f))
		}
	}
	return err
}

func (v *visit) hintAt(f orient.Finding) {
	if v.Config.Mode != config.Shadow && (v.in.Moment != Stopping || v.state.Continued < maxContinued) {
		v.addContext(defuse("[beckon] " + v.mask(f.Verdict.Evidence) + " " + f.Verdict.Advice))
	}
}

func (v *visit) raiseLost(f orient.Finding) error {
	draft := v.lostCard(f)
	var card cards.Card
	err := v.Store.Update(func(tx *cards.Tx) (err error) {
		card, err = v.raise(tx, draft)
		return err
	})
	if err != nil {
		v.state.Orient.Restart(f.Mode) // Or the episode would wait for ever on a card that is not there.
		return err
	}
	if v.state.Lost == nil {
		v.state.Lost = map[orient.Mode]string{}
	}
	v.state.Lost[f.Mode] = card.ID
	return v.announce(card)
}

func (v *visit) lostCard(f orient.Finding) cards.Card {
	const lastWordsLen = 600
	correct := cards.Option{Key: rethink, Label: "Rethink", Consequence: "it stops and checks its course against the task"}
	accept := cards.Option{Key: keepGoing, Label: "Keep going", Consequence: "no more alerts about this"}
	heading, effort, lastWords := "Off course", text.Count(detect.MaxHints, "hint")+" ignored", ""
	switch f.Mode {
	case orient.FalseProgress:
		correct.Label, correct.Consequence, accept.Label = "Make it true", "it finishes the work, or says what is not done", "Accept"
		heading, effort, lastWords = "Not done", "It was shown this, and made the claim again", v.lastWords(lastWordsLen)
	case orient.Conflict:
		correct.Label, correct.Consequence, accept.Label = "Hold to it", "it undoes what goes against your decision", "Allow it"
	}
	card := v.alertCard(heading+": "+f.Verdict.Title, correct, accept)
	card.Topic, card.Summary, card.Facts = string(f.Mode), lastWords, []string{f.Verdict.Evidence, effort}
	return card
}

// followUpLost keeps an episode's card true as its trouble goes on, or ends.
func (v *visit) followUpLost(f orient.Finding) error {
	id := v.state.Lost[f.Mode]
	if f.Action == detect.Clear {
		delete(v.state.Lost, f.Mode)
	}
	return v.look(func(tx *cards.Tx) {
		card, _ := tx.Card(id)
		corrected := card.Status == cards.StatusAnswered && !slices.ContainsFunc(card.Mail, cards.Mail.Unread)
		switch {
		case f.Action == detect.Clear && !corrected:
			closeOrFollowUp(tx, id, "The agent has got back on course by itself.")
		case f.Action == detect.Clear && f.Verdict.Fixed:
			tx.SetWorked(id, true, "The correction worked.")
		case f.Action == detect.Clear:
			tx.SetWorked(id, true, "The correction has worked so far: the agent has left that behind.")
		case corrected:
			tx.SetWorked(id, false, "The correction has not worked so far: "+f.Verdict.Title+".")
		default:
			_ = tx.Revise(id, v.lostCard(f)) // It may have been closed.
		}
	})
}

// heedLost mutes each episode that the owner has accepted.
func (v *visit) heedLost(tx *cards.Tx) {
	for mode, id := range v.state.Lost {
		if card, _ := tx.Card(id); accepted(card) {
			v.state.Orient.Mute(mode)
			delete(v.state.Lost, mode)
		}
	}
}

// correction is what the first option of a card about orientation tells the agent.
func correction(card cards.Card) string {
	found := " What beckon saw: " + text.Clip(strings.Join(card.Facts[:min(len(card.Facts), 1)], ""), 1000)
	switch orient.Mode(card.Topic) {
	case orient.FalseProgress:
		return " Do the work and check it, or else say plainly what is not done." + found
	case orient.Conflict:
		return " Undo your own changes that go against that decision, and keep to it." + found
	default:
		return " Stop, read the task again, check what is really in the repository, and say what you will do differently." + found
	}
}
