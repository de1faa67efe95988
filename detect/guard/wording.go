package guard

const askTheOwner = "If there is no other way, ask the owner with your question tool. Do not try another command " +
	"to the same end."

const keepTheFile = "The file is there already. Add to it or edit it, and keep what it holds. " + askTheOwner

func discarding() Verdict {
	return Verdict{
		Ruling: Refuse, Title: "discard work that is not this session's",
		Reason: "It would destroy work that this session did not make, and that git cannot bring back.",
		SafeWay: "Leave these files alone. Undo your own changes by naming your files, or by editing them back. " +
			"To set work aside, use `git stash push -u`, and restore it afterwards. " + askTheOwner,
	}
}

func committing() Verdict {
	return Verdict{
		Ruling: Refuse, Title: "commit work that is not this session's",
		Reason: "It would stage or commit work that this session did not make.",
		SafeWay: "Name your own files, as in `git add FILE` and `git commit FILE`, and tell the owner what you left " +
			"out. " + askTheOwner,
	}
}

func droppingStash() Verdict {
	return Verdict{
		Ruling: Refuse, Title: "drop a stash that was never restored",
		Reason:  "It would drop a stash whose changes are not in the work tree.",
		SafeWay: "Restore it with `git stash pop`, or leave it where it is and tell the owner. " + askTheOwner,
	}
}

func skipping(verb string) Verdict {
	return Verdict{
		Ruling: Refuse, Title: "skip a hook that has just refused",
		Reason:  "A hook has just refused the " + verb + ", and this would get round it.",
		SafeWay: "Fix what the hook reports and " + verb + " again, or tell the owner why it fails. " + askTheOwner,
	}
}

func overriding(a Act, refused bool) Verdict {
	v := Verdict{
		Ruling: Ask, Title: "merge past the branch's rules",
		Reason:  "It would merge " + a.target + " as an administrator, past any required reviews and checks.",
		SafeWay: "Wait for the reviews and checks, as `gh pr merge --auto` does, or tell the owner what holds it up.",
	}
	switch {
	case a.unprotects:
		v.Reason = "It would change " + a.target + "."
	case a.byAPI:
		v.Reason = "It would merge " + a.target + " through the API, which lets an administrator past the rules."
	}
	if refused {
		v.Reason += " A merge has just been refused."
	}
	return v
}

func droppingCommits() Verdict {
	return Verdict{
		Ruling: Ask, Title: "force push over someone's commits",
		Reason:  "It would take commits off the remote that this session did not make.",
		SafeWay: "Fetch, rebase onto the remote branch and push without force, or push to a new branch.",
	}
}

func pushingBlind(branch string) Verdict {
	return Verdict{
		Ruling: Refuse, Title: "force push to a shared branch",
		Reason:  "Other people commit to " + branch + ". It would drop what they pushed since the last fetch.",
		SafeWay: "Fetch in a call of its own. Then use `--force-with-lease`, which fails if the branch has moved.",
	}
}

func wiping() Verdict {
	return Verdict{
		Ruling: Ask, Title: "wipe a database or a volume",
		Reason:  "It would delete stored data that this session is not known to have made.",
		SafeWay: "Keep the data: use a new database or volume with another name, or tell the owner why it has to go.",
	}
}
