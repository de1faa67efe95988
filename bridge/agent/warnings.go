package agent

import (
	"beckon/bridge"
	"beckon/cards"
)

// warningState is what the person at the terminal knows already.
type warningState struct {
	KnowsUnserved bool `json:"warned,omitempty"`
	KnowsNoMemory bool `json:"no_memory,omitempty"`
}

// warnings tells the person at the terminal what is not working, without repeating itself.
type warnings struct {
	*hookRun
	state *warningState
}

// ofUnsent says, once until a bridge runs, that something did not reach their DM.
func (w *warnings) ofUnsent(what string) {
	serving := w.Store.Serving()
	if !serving && !w.state.KnowsUnserved {
		where := "your DM"
		if !w.Config.HasChat() && w.Config.Web.On() {
			where = "the page"
		}
		w.tell("beckon: " + what + " did not go to " + where + ", because " + bridge.WhyUnserved(w.Config) + ".")
	}
	w.state.KnowsUnserved = !serving
}

// ofUnsentAlert speaks even if they have been told of an earlier one.
func (w *warnings) ofUnsentAlert(alert cards.Card) {
	w.state.KnowsUnserved = false
	w.ofUnsent("card " + alert.ID + " (" + alert.Title + ")")
}

// ofMemory speaks once in a session. Mail and most checks do not depend on memory, so this is no fault of the hook's.
func (w *warnings) ofMemory() {
	if w.repo.Fault != nil && !w.state.KnowsNoMemory {
		w.state.KnowsNoMemory = true
		w.tell("beckon: some decisions are not being checked or remembered: " + w.mask(w.repo.Fault.Error()))
	}
}
