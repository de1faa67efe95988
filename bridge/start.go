package bridge

import (
	"path"
	"slices"
	"strings"

	"beckon/cards"
)

// drivenClients are those that beckon can start and resume.
const drivenClients = "claude codex"

// A start is what follows "new": perhaps a client, then a listed folder, then the task.
type start struct {
	client string
	// folders has each that the name can mean.
	folders []cards.Folder
	task    string
}

func (e inboundTx) readStart(args string) start {
	s := e.readFolder(args)
	first, rest := firstWord(args)
	if client := strings.ToLower(first); len(s.folders) == 0 && isListed(drivenClients, client) {
		s = e.readFolder(rest)
		s.client = client
	}
	return s
}

// readFolder takes the longest run of first words that names a folder, since a name may have spaces.
func (e inboundTx) readFolder(args string) (s start) {
	const mostWords = 6
	rest := args
	for range mostWords {
		_, rest = firstWord(rest)
		name := strings.Trim(strings.TrimSuffix(args, rest), " \t\n:,`\"'“”‘’")
		if folders := e.tx.FindFolders(name); len(folders) > 0 {
			s = start{folders: folders, task: rest}
		}
	}
	return s
}

// mayBeStart reports whether the words after a plain "new" are meant to start a session, however wrongly.
func (e inboundTx) mayBeStart(args string) bool {
	first, rest := firstWord(strings.ToLower(args))
	second, _ := firstWord(rest)
	takers := len(e.tx.LiveSessions()) + len(e.tx.OpenCards()) + len(e.tx.Starts()) + len(e.endedInView())
	hasNoTaker := takers == 0 && e.in.Reply == nil && e.aimedAt() == ""
	isClient := isListed(drivenClients+" gemini opencode", first)
	if args == "" || hasNoTaker || isClient || len(e.readStart(args).folders) > 0 {
		return true
	}
	var names []string
	for _, folder := range e.tx.Folders() {
		names = append(names, path.Base(folder.Path))
	}
	for _, s := range e.tx.LiveSessions() {
		names = append(names, s.Origin.Repo)
	}
	parts := strings.FieldsFunc(first, func(r rune) bool { return strings.ContainsRune("/:,", r) })
	return strings.HasPrefix(first, "~/") || slices.ContainsFunc(names, func(name string) bool {
		name = strings.ToLower(name)
		isNear := func(part string) bool { return part == name || isOneSlipFrom(name, part) }
		return name != "" && (name == second || slices.ContainsFunc(parts, isNear))
	})
}

// refuseStart keeps plain words, which may have been for an agent after all.
func (e inboundTx) refuseStart(c command, why string) {
	if c.slashed || c.args == "" {
		e.say("", why)
		return
	}
	e.fate.Ran = false
	e.offerAsMessage(why+"\n", e.tx.OpenCards())
}

func (e inboundTx) canRevive(s cards.Session) bool { return isListed(drivenClients, s.Origin.Agent) }

func (e inboundTx) start(c command) {
	args := c.args
	s := e.readStart(args)
	switch {
	case len(e.tx.Folders()) == 0:
		e.refuseStart(c, "Nothing was started: no folder is listed for that. "+
			"In beckon's config, list them under [start], as in: folders = [\"~/src/shop\"]")
	case len(s.folders) == 0:
		lines := []string{"Nothing was started. Name one of these folders, after claude or codex if you like, " +
			"and then the task:"}
		for _, folder := range e.tx.Folders() {
			lines = append(lines, "• "+nameOfFolder(folder))
		}
		e.refuseStart(c, strings.Join(lines, "\n"))
	case s.task == "":
		e.say("", "Nothing was started. Put the task after the folder, as in: new shop fix the login test")
	case len(s.folders) == 1 && !e.chat.Silence: // A receipt would be a push, and the notice is one already.
		e.say("", e.startIn(s.folders[0], s, ""))
	case len(s.folders) == 1:
		e.say("", e.startIn(s.folders[0], s, askedFor(s.folders[0])))
	default:
		q := e.choice("Several folders have that name. Which is it?", newWord, args)
		for _, folder := range s.folders {
			q.offer(nameOfFolder(folder), Target{Action: inFolder, Option: folder.FullName()})
		}
		q.ask()
	}
}

func (e inboundTx) startIn(folder cards.Folder, s start, asked string) (receipt string) {
	return e.runErrand(cards.Errand{Kind: cards.ErrandNew, Folder: folder, Client: s.client, Args: s.task}, asked)
}

func askedFor(folder cards.Folder) string {
	return "Asked for a session in " + nameOfFolder(folder) + "."
}

// startInChosen reads the words again, since the list of folders may have changed.
func (e inboundTx) startInChosen(fullName, args string) (receipt string) {
	s := e.readStart(args)
	i := slices.IndexFunc(s.folders, func(f cards.Folder) bool { return f.FullName() == fullName })
	if i < 0 {
		return "Nothing was started: that folder is no longer listed."
	}
	return e.startIn(s.folders[i], s, askedFor(s.folders[i]))
}

func nameOfFolder(f cards.Folder) string {
	if f.Host == "" {
		return f.Path
	}
	return f.FullName()
}

// offerRevival follows words for a session that has ended. They wait in its mailbox.
func (e inboundTx) offerRevival(card cards.Card) {
	session, known := e.tx.Session(card.Origin.Session)
	_, isRevived := e.revivalOf(card.Origin.Session)
	if !known || session.Ended.IsZero() || isRevived || e.hasLeft(session) {
		return
	}
	kept := sessionName(session, session.Origin.Repo) + " has ended. What you sent is kept, " +
		"and it gets that when it is resumed."
	if !e.canRevive(session) {
		e.say(card.ID, kept+" That can be done only at the desk.")
		return
	}
	q := e.button(kept)
	q.note.Card = card.ID
	q.offer("Resume it", Target{Action: revive, Card: card.ID, Sessions: []string{session.Origin.Session}})
	q.ask()
}

func (e inboundTx) revive(id string) (receipt string) {
	session, known := e.tx.Session(id)
	name := sessionName(session, session.Origin.Repo)
	if known && session.Ended.IsZero() {
		return name + " is running again already."
	}
	if _, isRevived := e.revivalOf(id); isRevived {
		return name + " is being resumed already."
	}
	return e.runErrand(cards.Errand{Kind: cards.ErrandRevive, Session: id}, "Asked to resume "+name+".")
}
