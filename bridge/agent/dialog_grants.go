package agent

import (
	"path/filepath"
	"slices"

	"beckon/bridge/agent/internal/grant"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/activity"
	"beckon/internal/rules"
	"beckon/internal/state"
)

// limits says what no grant reaches, from where the agent works.
func (d *dialogs) limits() grant.Limits {
	return grant.Limits{
		Dir: d.in.Dir, Sensitive: d.Config.Scope.Sensitive, Own: []string{d.StateDir, config.Locate().Config},
		Protects: rules.For(d.StateDir, d.in.Session, d.in.Dir).Protects,
	}
}

// grantNeeded returns the narrowest grant that would cover the dialog, if any can. For a plan it is the one to offer.
func (d *dialogs) grantNeeded() (needed cards.Grant, exists bool) {
	asked := d.in.Dialog
	switch {
	case asked.guard != nil || asked.SecretFile:
		return cards.Grant{}, false
	case asked.Plan:
		return d.limits().ForEdits(nil)
	case asked.Runs != "":
		return d.limits().ForCommand(asked.Runs)
	case len(asked.Writes) > 0 && d.knowsWhereItWrites():
		return d.limits().ForEdits(asked.Writes)
	}
	return cards.Grant{}, false
}

// knowsWhereItWrites is false for a patch that a shell command may have brought, from a folder of its own.
func (d *dialogs) knowsWhereItWrites() bool {
	_, inCommand := activity.Running(d.files, d.in.Subagent)
	isRelative := func(path string) bool { return !filepath.IsAbs(path) }
	return !inCommand || !slices.ContainsFunc(d.in.Dialog.Writes, isRelative)
}

// isGranted reports whether the owner has already allowed the dialog's call, as one of its kind.
func (d *dialogs) isGranted(session cards.Session) bool {
	needed := d.in.Dialog.grant
	covers := func(given cards.Grant) bool { return grant.Covers(given, *needed) }
	return needed != nil && !d.in.Dialog.Plan && !session.Halted && slices.ContainsFunc(session.Grants, covers)
}

// readsOwnInbox reports whether the dialog is only for reading a file that the owner sent to this session.
func (d *dialogs) readsOwnInbox() bool {
	path := d.in.Dialog.Reads
	inbox, err := filepath.Abs(state.Dir(d.StateDir).Inbox(d.in.Session))
	return path != "" && err == nil && grant.IsInside(inbox, path)
}

// remember keeps what the owner's answer allows beyond the call in hand.
func (w *waiter) remember(s *cards.Session, option string) {
	const mostAllowed, mostGrants = 200, 50
	switch option {
	case cards.AllowAlways:
		s.Allowed = withLatest(s.Allowed, w.in.commandDigest(), mostAllowed)
	case cards.AllowEdits, cards.AllowCommands:
		given := *w.in.Dialog.grant
		isReplaced := func(earlier cards.Grant) bool { return grant.Covers(given, earlier) }
		s.Grants = withLatest(slices.DeleteFunc(slices.Clone(s.Grants), isReplaced), given, mostGrants)
	}
}

func withLatest[T any](list []T, latest T, most int) []T {
	return append(slices.Clone(list[max(0, len(list)+1-most):]), latest)
}
