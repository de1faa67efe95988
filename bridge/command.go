package bridge

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"beckon/cards"
)

// The command words that act on a session.
const (
	tell   = "tell"
	stop   = "stop"
	resume = "resume"
)

// Command is a word that the owner can send, for a platform's menu.
type Command struct{ Name, Help string }

// Commands returns the commands, in the order of the help.
func Commands() []Command {
	return []Command{
		{"status", "what each session is doing"},
		{"cards", "the open cards, and any that were held back"},
		{tell, "send a session a message, as in: tell run the tests"},
		{stop, "halt a session after its current step"},
		{resume, "set a halted or idle session going"},
		{recall, "what was decided, as in: recall job queue"},
		{brief, "the decisions in force and recent work; also for one path"},
		{"mute", "hold all pushes, as in: mute 2h, or mute off"},
		{"help", "how to answer and what you can send"},
	}
}

type command struct{ name, args string }

// parseCommand takes plain words for a command only if they fit it exactly:
// "stop using mocks" is not one. With a slash, the first word is enough.
func parseCommand(words string) (c command, ok bool) {
	first, rest := firstWord(words)
	first, slashed := strings.CutPrefix(strings.ToLower(first), "/")
	if first = strings.TrimRight(first, ".!?:"); slashed { // Telegram's menu can add the bot's name. Without the slash, that is an address.
		first, _, _ = strings.Cut(first, "@")
	}
	c = command{first, rest}
	switch {
	case first == "unmute" && rest == "":
		return command{"mute", "off"}, true
	case !slices.ContainsFunc(Commands(), func(known Command) bool { return known.Name == first }):
		// A lone unknown /word is a slip, not an answer. A path is not one.
		return command{name: "help"}, slashed && (first == "start" || rest == "" && !strings.ContainsAny(first, "/."))
	case first == brief:
		return c, slashed || rest == "" || !strings.Contains(rest, " ") && strings.ContainsAny(strings.TrimRight(rest, "."), "/.")
	case first == "mute":
		_, valid := parseMute(rest)
		return c, slashed || valid
	}
	return c, slashed || rest == "" || first == tell || first == recall
}

func parseMute(args string) (d time.Duration, valid bool) {
	const day = 24 * time.Hour
	args = strings.NewReplacer(" ", "", "for", "", "hours", "h", "hour", "h", "minutes", "m", "mins", "m", "min", "m", "days", "d", "day", "d").
		Replace(strings.ToLower(strings.TrimRight(args, ".")))
	switch days, err := strconv.Atoi(strings.TrimSuffix(args, "d")); {
	case args == "":
		return time.Hour, true
	case args == "off":
		return 0, true
	case err == nil && strings.HasSuffix(args, "d"):
		return time.Duration(days) * day, days >= 0 && days <= 30
	}
	d, err := time.ParseDuration(args)
	return d, err == nil && d >= 0 && d <= 30*day
}

// obey runs a command. The session is known only if the command came as a reply to one of its cards.
func (e exchange) obey(c command, session string) {
	switch {
	case c.name == "status":
		e.say("", e.status())
	case c.name == "cards":
		e.cards()
	case c.name == "mute":
		e.mute(c.args)
	case c.name == tell && c.args == "":
		e.say("", "Put the message after the word, as in: tell run the tests again")
	case c.name == "help":
		e.say("", help())
	case (c.name == recall || c.name == brief) && e.isElsewhere(session):
		e.say("", "That session's memory stays on its own machine. Run `beckon "+c.name+"` there.")
	case c.name == recall || c.name == brief:
		e.lookUp(c, session)
	case session != "":
		e.order(c, session)
	default:
		e.orderWhich(c)
	}
}

func (e exchange) isElsewhere(session string) bool {
	s, _ := e.tx.Session(session)
	return s.Machine() != ""
}

func help() string {
	lines := []string{
		"beckon writes here when an agent needs you. Tap a card's button, reply to the card, or start a message with its id, as in: k7f2 use the staging database.", "",
	}
	for _, c := range Commands() {
		lines = append(lines, c.Name+": "+c.Help)
	}
	return strings.Join(lines, "\n")
}

// orderWhich never guesses. It asks if several sessions could be meant, or if others were running when the command was typed.
func (e exchange) orderWhich(c command) {
	live := liveOf(e.sessions())
	if c.name == resume {
		live = slices.DeleteFunc(live, func(s cards.Session) bool { return s.Working && !s.Halted })
		if slices.ContainsFunc(live, func(s cards.Session) bool { return s.Halted }) {
			live = slices.DeleteFunc(live, func(s cards.Session) bool { return !s.Halted })
		}
	}
	switch {
	case len(live) == 0 && c.name == resume:
		e.say("", "No session is halted or idle.")
	case len(live) == 0:
		e.say("", "That was not used: no session is running.")
	case len(live) == 1 && !e.tx.LastTurnover().After(e.typedAt()):
		e.order(c, live[0].Origin.Session)
	default:
		q := e.choice("Which session is “"+c.name+"” for?", cards.Held{Command: c.name, Text: c.args})
		q.offerSessions(live[:min(len(live), maxChoices-1)])
		if c.name != tell && len(live) > 1 {
			var all cards.Target
			for _, s := range live {
				all.Sessions = append(all.Sessions, s.Origin.Session)
			}
			q.offer("All of them", all)
		}
		q.ask()
	}
}

func (e exchange) order(c command, session string) {
	var err error
	switch c.name {
	case stop:
		_, err = e.tx.Halt(session, e.chat.Name)
	case resume:
		_, err = e.tx.Resume(session, e.chat.Name)
	default:
		_, err = e.tx.Tell(session, c.args, e.chat.Name)
	}
	if err != nil {
		e.say("", fmt.Sprintf("That was not used: %v.", err))
	} else if s, _ := e.tx.Session(session); e.quiet.isOff(s) {
		e.say("", "beckon is off in "+s.Origin.Repo+", so that does nothing until `beckon on` is run there.")
	}
}

func (e exchange) mute(args string) {
	d, valid := parseMute(args)
	if !valid {
		e.say("", "Say for how long, up to 30 days, as in: mute 2h, mute 45m, or mute off")
		return
	}
	until := e.quiet.now.Add(d)
	if e.tx.Mute(until); d == 0 {
		e.say("", "The mute is lifted.")
		return
	}
	e.say("", "Muted until "+clock(until, e.quiet.now)+". Cards wait until then, but their deadlines still pass. Send “cards” to see them, or “mute off”.")
}

// cards lists the open cards, and sends all that this chat has not had, notices too.
func (e exchange) cards() {
	if open := e.tx.OpenCards(); len(open) == 0 {
		e.say("", "No card is open.")
	} else {
		e.say("", fmt.Sprintf("Open cards: %d\n%s", len(open), listCards(open)))
	}
	if gap := OutOfReach(e.tx); gap != "" {
		e.say("", gap)
	}
	for _, card := range e.tx.Outbox(e.chat.Address) {
		if post := e.tx.Post(e.chat.Address, card.ID); len(post.Messages) == 0 {
			post.Wanted = true
			e.tx.SavePost(e.chat.Address, card.ID, post)
		}
	}
}

func (e exchange) status() string {
	var parts []string
	for _, s := range e.sessions() {
		parts = append(parts, fmt.Sprintf("%s\nTask: %s\n%s; last active %s ago",
			sessionName(s.session, place(s.session.Origin)), s.Task, s.State, span(time.Since(s.LastActive))))
	}
	if len(parts) == 0 {
		parts = append(parts, "No session is running.")
	}
	if relay := e.tx.Relay(); !relay.Up && relay.Problem != "" && len(e.tx.Machines()) > 0 {
		parts = append(parts, "The relay is down: "+relay.Problem)
	}
	if machines := describeMachines(machinesOf(e.tx), e.quiet.now); machines != "" {
		parts = append(parts, machines)
	}
	if until := e.tx.MutedUntil(); until.After(e.quiet.now) {
		parts = append(parts, "Muted until "+clock(until, e.quiet.now)+".")
	}
	return strings.Join(parts, "\n\n")
}
