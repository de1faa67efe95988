package agent

import (
	"cmp"
	"os"
	"time"

	"beckon/bridge/agent/internal/phase"
	"beckon/cards"
	"beckon/detect/watch"
	"beckon/internal/memory/learn"
	"beckon/internal/state"
	"beckon/internal/sys/bell"
)

// A handler takes one event of one agent, under the session's lock. It decides what happens in which order,
// and leaves each job to a part. No part can reach the handler, or the state of another part.
type handler struct {
	*hookRun
	state *agentState
	phase phase.Machine

	sync     *storeSync
	mail     *mailer
	dialogs  *dialogs
	checks   *checker
	episodes *episodes
	scope    *scopeCheck
	memory   *sessionMemory
	journal  *turnJournal
	reports  *reporter
	outages  *outages
	warnings *warnings
	keeper   *gateKeeper

	wait wait
	// wasHeld means that this stop has been judged before, and its hook has waited since.
	wasHeld, mayHold bool
	// finished drops the state, for a subagent or session that is over.
	finished bool
}

func newHandler(e *Engine, in Input) (*handler, error) {
	r := &hookRun{Engine: e, in: in, now: time.Now(), files: e.filesOf(in.Session)}
	r.repo = learn.In(e.StateDir, e.Config, in.Dir)
	rung := bell.Read(r.files.Bell()) // Before any sync, so that a ring during one is not missed.
	s, err := loadState(r.files.Agent(in.Subagent), in)
	if err != nil {
		return nil, err
	}
	if in.Moment == Started {
		s = new(agentState)
	}
	pauses, err := e.Store.Pauses()
	r.fail(err)
	r.off = pauses.CoversPath(in.Dir)

	h := &handler{hookRun: r, state: s, phase: phase.Load(s.Stored), wait: wait{bell: rung}}
	r.maySendBack = h.phase.MaySendBack() && !in.FinalStop
	h.sync = &storeSync{hookRun: r, state: &s.syncState, bell: rung}
	h.warnings = &warnings{hookRun: r, state: &s.warningState}
	h.dialogs = &dialogs{hookRun: r, warnings: h.warnings}
	h.reports = &reporter{hookRun: r, state: &s.reportState}
	h.outages = &outages{hookRun: r, state: &s.Outage, reports: h.reports}
	h.mail = &mailer{hookRun: r, state: &s.mailState, phase: &h.phase, isInContext: h.outages.leftInContext}
	h.checks = &checker{hookRun: r, monitor: &s.Monitor, shellDir: &s.ShellDir}
	h.journal = &turnJournal{hookRun: r, tally: &s.Tally, outcome: s.Outcome}
	h.episodes = &episodes{
		hookRun: r, state: &s.episodeState, journal: h.journal, warnings: h.warnings, ended: h.checks.endEpisode,
	}
	h.scope = &scopeCheck{hookRun: r, state: &s.scopeState, episodes: h.episodes, journal: h.journal}
	h.keeper = &gateKeeper{hookRun: r, journal: h.journal}
	h.memory = &sessionMemory{hookRun: r, request: h.scope.request}
	return h, nil
}

// handle does all the work, and saves the state.
func (h *handler) handle() {
	wasIdle := !h.phase.InTurn()
	h.hideQuotedPasswords()
	h.hideSecretsInPrompt()
	h.mail.countDelegates()
	if h.in.MailUnsent {
		h.mail.forgetOffer()
	}
	h.noteSource(&h.state.Source)
	h.followCommand()
	switch h.in.Moment {
	case Started, Compacted:
		h.onStart()
	case Prompted, Notified, WakePrompt:
		h.onPrompt()
	case Calling:
		h.beforeCall()
	case Called:
		h.onCalls()
	case Asking:
		h.onDialog()
	case Replied:
		h.syncStore(h.dialogs.settleReplied)
		h.scope.forgetDialogsIfRefused()
	case Stopping:
		h.onStop()
	case Aborted:
		h.observe(watch.Entry{Kind: watch.Abort})
		h.onAbort()
	case BellChanged:
		h.onBell()
	case WakeFailed:
		h.onWakeFailed()
	case Ended:
		h.onEnd()
	}
	h.scope.tendCopies(wasIdle, !h.phase.InTurn())
	h.warnings.ofMemory()
	h.fail(h.save())
	h.publish()
}

func (h *handler) apply(event phase.Event) { h.phase.Apply(event, h.in.Turn, h.now) }

// syncStore runs first, if given, and then reads all that the store holds for this agent. It reports whether it could.
func (h *handler) syncStore(first func(*cards.Tx)) bool {
	var alerts map[string]cards.Card
	synced := h.sync.read(func(tx *cards.Tx) {
		h.registerIfNew(tx)
		h.dialogs.endDeskWait(tx)
		if first != nil {
			first(tx)
		}
		tx.Settle()
		alerts = h.episodes.cardsIn(tx)
	})
	if synced {
		h.episodes.takeAnswers(alerts)
	}
	return synced
}

// observe gives an entry to the monitor, acts on what it finds, and remembers what the owner decided in it.
// The agent is reminded of earlier decisions first, since these words may change them.
func (h *handler) observe(e watch.Entry) {
	for _, f := range h.checks.observe(e, h.episodes.answers(), h.scope.changedFiles) {
		h.episodes.follow(f)
	}
	h.episodes.notePass()
	h.keeper.observe(e, cmp.Or(h.commandBegan, h.state.LastHook))
	h.memory.rememberDecisions(e)
	h.syncAfterCards()
}

// syncAfterCards takes in what an episode has just done: a new card may have a deadline, or halt the session.
func (h *handler) syncAfterCards() {
	if h.episodes.takeStoreChanged() {
		h.syncStore(nil)
	}
}

// endTurn leaves the agent idle. A subagent has only one turn.
func (h *handler) endTurn() {
	h.apply(phase.End)
	h.clearTurn()
}

func (h *handler) clearTurn() {
	h.mail.forgetOffer()
	h.reports.forgetEarlierStops()
	h.journal.endTurn()
	h.finished = !h.isMain()
}

func (h *handler) save() error {
	path := h.files.Agent(h.in.Subagent)
	if h.finished {
		return os.RemoveAll(path)
	}
	h.state.Began = cmp.Or(h.state.Began, h.now)
	h.state.Custom = h.in.Custom
	h.state.Stored = h.phase.Stored()
	return state.SaveInPlace(path, stateVersion, h.state)
}

// publish tells other processes whether the session is in a turn. It comes after
// the state is saved, since that file's age is the session's last activity.
func (h *handler) publish() {
	known, working := h.store.session, h.phase.InTurn()
	hasSynced := known.Origin.Session != ""
	isCurrent := known.Working == working && known.Background == h.state.Background && known.NoWake == h.in.NoWake
	if !hasSynced || !h.isMain() || isCurrent {
		return
	}
	h.update(func(tx *cards.Tx) error {
		tx.EditSession(h.in.Session, func(s *cards.Session) {
			s.Working = working
			s.Background = h.state.Background
			s.NoWake = h.in.NoWake
			if working {
				s.Question, s.Untold = "", cards.Untold{}
			}
		})
		return nil
	})
}
