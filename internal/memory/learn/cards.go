// Package learn joins memory to the rest of beckon: it turns answered cards into
// decisions, and lets the orientation detector and people look them up.
package learn

import (
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"beckon/cards"
	"beckon/config"
	"beckon/detect/scope"
	"beckon/detect/watch"
	"beckon/internal/memory"
	"beckon/internal/sys/contain"
	"beckon/internal/sys/privacy"
)

// Cards remembers what the owner has said on cards since it last ran. It is safe to repeat, and to interrupt.
func Cards(stateDir string, cfg config.Config) error {
	return learnCards(stateDir, func(card cards.Card) (*memory.Store, bool) {
		return memory.At(stateDir, card.Origin.Dir, card.Created, cfg.Secrets()...), true
	})
}

// ServiceCards is Cards for the service. It enters a repository only if no hook has noted it and macOS does not
// protect it. A card from a protected one then waits for the next hook or command.
func ServiceCards(stateDir string, cfg config.Config) error {
	return learnCards(stateDir, func(card cards.Card) (*memory.Store, bool) {
		store, found := memory.Noted(stateDir, card.Origin.Dir, card.Created, cfg.Secrets()...)
		switch {
		case found && filepath.Base(store.Root()) == card.Origin.Repo: // By another name, it is one around the card's.
			return store, true
		case privacy.Protects(card.Origin.Dir):
			return nil, false
		}
		return memory.At(stateDir, card.Origin.Dir, card.Created, cfg.Secrets()...), true
	})
}

// A finder returns the memory that a card belongs in.
type finder func(cards.Card) (store *memory.Store, found bool)

var errNotNoted = errors.New("no hook has noted its repository")

func learnCards(stateDir string, find finder) error {
	store := cards.Open(stateDir)
	var waiting, learned []cards.Card
	err := store.View(func(tx *cards.Tx) error {
		waiting = tx.Unlearned()
		return nil
	})
	bugs := map[string]error{}
	for _, card := range waiting {
		addErr := contain.Run(func() error { return remember(card, find) })
		if errors.Is(addErr, errNotNoted) {
			continue
		}
		if errors.Is(addErr, contain.ErrPanic) {
			bugs[card.ID] = addErr
			continue
		}
		err = cmp.Or(err, addErr)
		if addErr == nil {
			learned = append(learned, card)
		} else if !errors.Is(addErr, memory.ErrUnusable) {
			break // It is locked or the disk is full, and each try would wait again.
		}
	}
	if len(learned)+len(bugs) == 0 {
		return err
	}
	return errors.Join(err, store.Update(func(tx *cards.Tx) error {
		for _, card := range learned {
			tx.Learned(card)
		}
		for id, cause := range bugs {
			tx.NotLearned(id, cause)
		}
		return nil
	}))
}

func remember(card cards.Card, find finder) error {
	records := recordsOf(card)
	if len(records) == 0 {
		return nil
	}
	store, found := find(card)
	if !found {
		return errNotNoted
	}
	_, err := store.WithShortTimeout().Add(records...)
	return err
}

// Cite adds the earlier answer to a card whose question is already settled, and returns that fact.
// A fault in memory never keeps a card from going out.
func Cite(stateDir string, cfg config.Config, draft *cards.Card) string {
	_ = Cards(stateDir, cfg)
	earlier := In(stateDir, cfg, draft.Origin.Dir).Settled(draft.Title)
	if earlier != "" && len(draft.Facts) < cards.MaxFacts {
		draft.Facts = append([]string{earlier}, draft.Facts...)
	}
	return earlier
}

func recordsOf(card cards.Card) (records []memory.Record) {
	words := card.Mail
	if card.Kind == cards.Dialog && card.Answer != nil { // Its answer is no mail, but a reply after it has closed is.
		words = append([]cards.Mail{{Kind: cards.MailAnswer, Answer: *card.Answer}}, words...)
	}
	for _, word := range words {
		for _, r := range decisionsIn(card, word) {
			r.Ref, r.Session, r.Time = card.ID, card.Origin.Session, word.At
			records = append(records, r)
		}
	}
	return records
}

func decisionsIn(card cards.Card, word cards.Mail) []memory.Record {
	word.Text = cards.OwnWords(word.Text)
	option, chosen := card.Option(word.Option)
	asksWhich := card.Kind == cards.Decision || card.Kind == cards.Dialog && !card.Prompt.Grants
	switch {
	case word.Default:
		return nil
	case chosen && asksWhich:
		return []memory.Record{Choice(card.Title, OptionsOf(card.Options), option.Label)}
	case chosen && card.Topic == cards.TopicScope:
		return onDrift(card, option)
	case chosen: // Leave for one call, or for one episode, binds nothing later.
		return nil
	case asksWhich && (word.Kind == cards.MailAnswer || word.Kind == cards.MailCorrection):
		return []memory.Record{Choice(card.Title, OptionsOf(card.Options), word.Text)}
	}
	rules := memory.FromPrompt(word.Text)
	hasRule := slices.ContainsFunc(rules, func(r memory.Record) bool { return !r.AmendsOnly })
	if !hasRule && card.Kind == cards.Alert && word.Kind == cards.MailAnswer {
		rules = append(rules, memory.Record{Intent: cmp.Or(card.Origin.Task, card.Title), Decision: word.Text})
	}
	for i := range rules {
		rules[i].Source = memory.Card
	}
	return rules
}

// Choice is the record of an answer to a question: an option's label, several of them, or the owner's own words.
func Choice(question string, options []watch.Option, answer string) memory.Record {
	r := memory.Record{Source: memory.Card, Intent: question, Decision: answer}
	labels, chosen := strings.Split(answer, ", "), false
	for _, o := range options {
		if o.Label == answer {
			chosen, r.Rationale = true, o.Consequence
		} else if slices.Contains(labels, o.Label) {
			chosen = true
		} else {
			r.Rejected = append(r.Rejected, o.Label)
		}
	}
	if !chosen { // Words of their own may well favour one of the options.
		r.Rejected = memory.FromNote(answer).Rejected
	}
	return r.Judged()
}

// onDrift names the packages that a Revert turned down, so that adding one again is a conflict.
func onDrift(card cards.Card, option cards.Option) (records []memory.Record) {
	const most = 5
	dependency := regexp.MustCompile(scope.NewDependency + `([^\s;]+)`)
	for _, fact := range card.Facts[:min(len(card.Facts), most)] {
		r := memory.Record{Source: memory.Card, Intent: memory.NotAskedFor + fact, Decision: option.Label}
		if option.Key == cards.Revert {
			for _, added := range dependency.FindAllStringSubmatch(fact, -1) {
				r.Rejected = append(r.Rejected, added[1])
			}
		}
		records = append(records, r)
	}
	return records
}
