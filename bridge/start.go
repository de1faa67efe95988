package bridge

import (
	"slices"
	"strings"

	"beckon/cards"
)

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
	if client := strings.ToLower(first); len(s.folders) == 0 && slices.Contains([]string{"claude", "codex"}, client) {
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

func (e inboundTx) start(args string) {
	s := e.readStart(args)
	switch {
	case len(e.tx.Folders()) == 0:
		e.say("", "Nothing was started: no folder is listed for that. "+
			"In beckon's config, list them under [start], as in: folders = [\"~/src/shop\"]")
	case len(s.folders) == 0:
		lines := []string{"Nothing was started. Name one of these folders, and then the task:"}
		for _, folder := range e.tx.Folders() {
			lines = append(lines, "• "+nameOfFolder(folder))
		}
		e.say("", strings.Join(lines, "\n"))
	case s.task == "":
		e.say("", "Nothing was started. Put the task after the folder, as in: new shop fix the login test")
	case len(s.folders) == 1:
		e.say("", e.startIn(s.folders[0], s))
	default:
		q := e.choice("Several folders have that name. Which is it?", newWord, args)
		for _, folder := range s.folders {
			q.offer(nameOfFolder(folder), Target{Action: inFolder, Option: folder.FullName()})
		}
		q.ask()
	}
}

func (e inboundTx) startIn(folder cards.Folder, s start) (receipt string) {
	errand := cards.Errand{Kind: cards.ErrandNew, Folder: folder, Client: s.client, Args: s.task, Via: e.chat.Name}
	if err := e.tx.Request(errand); err != nil {
		return notUsedBecause(err)
	}
	return "Asked for a session in " + nameOfFolder(folder) + "." + e.waitsFor(folder.Machine)
}

// startInChosen reads the words again, since the list of folders may have changed.
func (e inboundTx) startInChosen(fullName, args string) (receipt string) {
	s := e.readStart(args)
	i := slices.IndexFunc(s.folders, func(f cards.Folder) bool { return f.FullName() == fullName })
	if i < 0 {
		return "Nothing was started: that folder is no longer listed."
	}
	return e.startIn(s.folders[i], s)
}

func nameOfFolder(f cards.Folder) string {
	if f.Host == "" {
		return f.Path
	}
	return f.FullName()
}

// waitsFor is a sentence to add to a receipt, if the work is for a machine that is offline.
func (e inboundTx) waitsFor(machine string) string {
	if m, isOther := e.tx.Machine(machine); isOther && !m.Online {
		return " " + m.Name + " is offline, so that waits until it is back."
	}
	return ""
}

// offerRevival follows words for a session that has ended. They wait in its mailbox.
func (e inboundTx) offerRevival(card cards.Card) {
	session, known := e.tx.Session(card.Origin.Session)
	if !known || session.Ended.IsZero() {
		return
	}
	q := e.button(sessionName(session, session.Origin.Repo) + " has ended. What you sent is kept, " +
		"and it gets that when it is resumed.")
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
	if err := e.tx.Request(cards.Errand{Kind: cards.ErrandRevive, Session: id, Via: e.chat.Name}); err != nil {
		return notUsedBecause(err)
	}
	return "Asked to resume " + name + "." + e.waitsFor(session.Machine())
}
