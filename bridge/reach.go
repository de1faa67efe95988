package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/records"
	"beckon/internal/sys/self"
)

// Reachable reports whether a card raised now could be answered from a chat.
func Reachable(store *cards.Store, base *cards.Tx) bool {
	tx := Extend(base)
	works := func(l Link) bool { return l.Problem == "" && l.SendProblem == "" }
	return store.Serving() && slices.ContainsFunc(tx.Links(), works)
}

// WhyUnserved says, with the fix, why no bridge is sending cards.
func WhyUnserved(cfg config.Config) string {
	if !cfg.HasChat() && !cfg.Web.On() {
		return "no chat is paired; run `beckon setup`, or answer with `beckon answer`"
	}
	return "no bridge is running; start `beckon serve`, or run `beckon service install`"
}

// What the owner is told of a bridge that has outlived its binary.
const (
	OtherBuild   = "another version of beckon than this one, as it does after an upgrade"
	HowToRestart = "restart `beckon serve`; `beckon service install` restarts the service"
)

// WhyOutdated says, with the fix, that a server of this build is not this program, or returns "" if it is.
func WhyOutdated(build string) string {
	if build == self.Build() {
		return ""
	}
	return "the bridge runs " + OtherBuild + ": " + HowToRestart
}

// Unsent says why a card is in no chat yet, or returns "" if it is, or never will be.
func Unsent(store *cards.Store, base *cards.Tx, cfg config.Config, card cards.Card) string {
	tx := Extend(base)
	session, _ := tx.Session(card.Origin.Session)
	hold, links := NewQuiet(store, tx.Tx, cfg.Notify).hold(card, session, true), tx.Links()
	isOfCard := func(f records.Fault) bool { return strings.Contains(f.Task, "card "+card.ID) }
	failed := slices.ContainsFunc(tx.Records().Faults(), isOfCard)
	switch {
	case len(card.Sent) > 0 || !worthSending(card, session, Post{}, store.Now()):
		return ""
	case failed:
		return "sending it has failed; `beckon doctor` says why"
	case !cfg.HasChat() && cfg.Web.On() && store.Serving():
		return "no chat is paired, so it is only on the page, which `beckon open` shows"
	case !cfg.HasChat() || !store.Serving():
		return WhyUnserved(cfg)
	case hold.Why != "":
		return hold.Why
	case hold.Silent && !slices.ContainsFunc(links, func(l Link) bool { return l.SendProblem != "" }):
		return "it is not urgent enough to make a sound"
	}
	for _, link := range links {
		if problem := cmp.Or(link.SendProblem, link.Problem); problem != "" {
			return fmt.Sprintf("%s is out of reach: %s", link.Name, problem)
		}
	}
	return "it is about to be sent"
}
