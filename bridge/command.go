package bridge

import (
	"slices"
	"strings"
	"time"

	"beckon/config"
	"beckon/detect/prose"
)

// The command words that act on a session, and those that say where the owner is.
const (
	tell   = "tell"
	stop   = "stop"
	resume = "resume"
	away   = "away"
	back   = "back"
)

// Command is a word that the owner can send, for a platform's menu.
type Command struct{ Name, Help string }

// Commands returns the commands, in the order of the help.
func Commands() []Command {
	return []Command{
		{"status", "what each session is doing"},
		{"cards", "the open cards, and any that were held back"},
		{tell, "send a session a message, as in: tell run the tests"},
		{stop, "halt a session after its current step, or all: stop all"},
		{resume, "set a halted or idle session going"},
		{away, "say that you have left, so that each turn's end is reported"},
		{back, "say that you are at the desk again"},
		{recall, "what was decided, as in: recall job queue"},
		{brief, "the decisions in force and recent work; also for one path"},
		{"mute", "hold all pushes, as in: mute 2h, or mute off"},
		{"help", "how to answer and what you can send"},
	}
}

type command struct {
	name, args string
	slashed    bool
	// unknown marks a lone /word, which gets the help unless it could be an answer, such as a folder.
	unknown bool
}

// parseCommand takes plain words for a command only if they fit it exactly:
// "stop using mocks" is not one. With a slash, the first word is enough.
func parseCommand(words string) (c command, ok bool) {
	first, rest := firstWord(words)
	if next, _ := firstWord(plainWords(rest)); strings.EqualFold(first, "please") && next == stop {
		first, rest = firstWord(rest)
	}
	first, slashed := strings.CutPrefix(strings.ToLower(first), "/")
	first = strings.TrimRight(first, ".,!?:")
	if slashed { // Telegram's menu can add the bot's name. Without the slash, that is an address.
		first, _, _ = strings.Cut(first, "@")
	}
	c = command{name: first, args: rest, slashed: slashed}
	switch {
	case first == "unmute" && rest == "":
		return command{name: "mute", args: "off", slashed: slashed}, true
	case first == "start" && slashed:
		return command{name: "help", slashed: true}, true
	case !slices.ContainsFunc(Commands(), func(known Command) bool { return known.Name == first }):
		isLoneWord := rest == "" && !strings.ContainsAny(first, "/.")
		return command{name: "help", unknown: true}, slashed && isLoneWord
	case slashed || rest == "":
		return c, true
	case first == brief:
		return c, !strings.Contains(rest, " ") && strings.ContainsAny(strings.TrimRight(rest, "."), "/.")
	case first == "mute":
		_, valid := parseMute(rest)
		return c, valid
	case first == tell: // Nobody starts a message to an agent with "me".
		listener, _ := firstWord(plainWords(rest))
		return c, listener != "me" && listener != "us"
	case first == stop || first == resume:
		everyone, bare := prose.AfterOrder(rest)
		return c, everyone || bare
	}
	return c, first == recall
}

func (c command) String() string {
	if everyone, _ := prose.AfterOrder(c.args); everyone && (c.name == stop || c.name == resume) {
		return c.name + " all"
	}
	return c.name
}

// isForAll reports whether it stops or resumes every session.
func (c command) isForAll() bool {
	everyone, bare := prose.AfterOrder(c.args)
	return (c.name == stop || c.name == resume) && everyone && bare
}

// message returns the words for the agent that a "/stop" or a "/resume" came with.
func (c command) message() string {
	if _, bare := prose.AfterOrder(c.args); bare {
		return ""
	}
	return c.args
}

// isSentence reports whether the words may as well be a sentence that starts with the command's name.
func (c command) isSentence() bool {
	return !c.slashed && c.args != "" && (c.name == tell || c.name == recall)
}

// isDoubtful reports whether the words read as a sentence, as "Tell the customer…" and "Stop all the containers" do.
func (c command) isDoubtful() bool {
	switch c.name {
	case tell:
		return !c.slashed && prose.NamesListener(c.args)
	case recall:
		return !c.slashed && prose.IsNoQuery(c.args)
	case stop, resume:
		return !c.slashed && c.message() != ""
	}
	return false
}

// plainWords drops what a phone's keyboard adds: capitals, spaces and a final stop.
func plainWords(s string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.TrimRight(s, ".!? ")), " "))
}

func parseMute(args string) (d time.Duration, valid bool) {
	const longest = 30 * 24 * time.Hour
	args = strings.TrimPrefix(plainWords(args), "for ")
	switch args {
	case "":
		return time.Hour, true
	case "off":
		return 0, true
	}
	d, err := config.ParseDuration(args)
	return d, err == nil && d >= 0 && d <= longest
}
