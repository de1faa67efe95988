package bridge

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"beckon/cards"
	"beckon/config"
	"beckon/detect/prose"
)

// The command words.
const (
	tell       = "tell"
	use        = "use"
	stop       = "stop"
	resume     = "resume"
	revoke     = "revoke"
	diffWord   = "diff"
	fileWord   = "file"
	digestWord = "digest"
	newWord    = "new"
	away       = "away"
	back       = "back"
	// ofClient is the name of any command of the agent's own client, such as /compact. Its args are all of it.
	ofClient = "client"
	// unknownWord is the name of a /word that is nobody's command.
	unknownWord = "unknown"
)

// Command is a word that the owner can send, for a platform's menu.
type Command struct {
	Name, Help string
	// Takes names what follows the word.
	Takes string
}

// Commands returns the commands, in the order of the help.
func Commands() []Command {
	return []Command{
		{Name: "status", Help: "what each session is doing, with its id"},
		{Name: digestWord, Help: "what each session did while you were away"},
		{Name: "cards", Help: "the open cards, and any that were held back"},
		{Name: use, Takes: "ID", Help: "pick the session that gets what you type"},
		{Name: tell, Takes: "ID TEXT", Help: "send one session a message"},
		{Name: diffWord, Takes: "[PATH]", Help: "see a session's changes"},
		{Name: fileWord, Takes: "PATH", Help: "get a file of its repository"},
		{Name: newWord, Takes: "FOLDER TASK", Help: "start a session in a listed folder"},
		{Name: stop, Takes: "ID", Help: "halt a session after its current step, or all: stop all"},
		{Name: resume, Takes: "ID", Help: "set a halted or idle session going"},
		{Name: revoke, Takes: "ID", Help: "take back what you allowed for a whole session"},
		{Name: away, Help: "have each turn's end reported"},
		{Name: back, Help: "say that you are at the desk again, and get the digest"},
		{Name: recall, Takes: "WORDS", Help: "what was decided about something"},
		{Name: brief, Takes: "[PATH]", Help: "the decisions in force, and recent work"},
		{Name: "mute", Takes: "2h", Help: "hold all pushes, until: mute off"},
		{Name: "help", Help: "how to answer and what you can send"},
	}
}

// The built-in commands of the agents' clients, by whether words may follow. Any other /word is unknown.
const (
	clientCommands = "add-dir compact compress effort export fast fork mcp model plan plugin rename review " +
		"security-review"
	bareClientCommands = "agents approvals clear config context cost doctor exit hooks init login logout memory " +
		"permissions quit redo rewind skills stats tasks todos tools undo usage"
)

// rootFolders are the paths that have the shape of a command.
const rootFolders = "app applications bin boot data dev etc home lib library media mnt opt private proc root run " +
	"sbin srv sys tmp users usr var volumes workspace"

func isListed(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

type command struct {
	name, args string
	slashed    bool
	// named has the sessions that an id after the word stands for. Two can have the same short id.
	named []cards.Session
	// mistyped is the word that stands where such an id would, if it looks like one.
	mistyped string
}

// splitCommand finds a command's word at the start. Whether plain words go on as that command does is for fits to say.
func splitCommand(words string) (c command, found bool) {
	first, rest := firstWord(words)
	if next, _ := firstWord(plainWords(rest)); strings.EqualFold(first, "please") && next == stop {
		first, rest = firstWord(rest)
	}
	first, slashed := strings.CutPrefix(strings.ToLower(first), "/")
	first = strings.TrimRight(first, ".,!?:")
	if slashed { // Telegram's menu can add the bot's name. Without the slash, that is an address.
		first, _, _ = strings.Cut(first, "@")
	}
	switch {
	case first == "unmute" && rest == "":
		return command{name: "mute", args: "off", slashed: slashed}, true
	case slices.ContainsFunc(Commands(), func(known Command) bool { return known.Name == first }):
		return command{name: first, args: rest, slashed: slashed}, true
	case !slashed || !isCommandShaped(first) || isListed(rootFolders, first):
		return command{}, false
	case first == "start":
		return command{name: "help", slashed: true}, true
	case isListed(clientCommands, first) || isListed(bareClientCommands, first) && rest == "":
		return command{name: ofClient, args: strings.TrimSpace("/" + first + " " + rest), slashed: true}, true
	case isListed(bareClientCommands, first): // As in "/login gives a 500".
		return command{name: unknownWord, args: "/" + first + " …", slashed: true}, true
	}
	return command{name: unknownWord, args: "/" + first, slashed: true}, true
}

// isCommandShaped tells what follows a slash from a path, a pattern or a comment.
func isCommandShaped(word string) bool {
	isOther := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_:", r)
	}
	return strings.IndexFunc(word, unicode.IsLetter) == 0 && !strings.ContainsFunc(word, isOther)
}

// fitsByWording reports whether plain words are all that the command takes: "stop using mocks" is not.
func (c command) fitsByWording() bool {
	switch {
	case c.args == "":
		return true
	case c.name == brief:
		return isPathShaped(c.args)
	case c.name == "mute":
		_, valid := parseMute(c.args)
		return valid
	case c.name == tell: // Nobody starts a message to an agent with "me".
		listener, _ := firstWord(plainWords(c.args))
		return len(c.named) > 0 || listener != "me" && listener != "us"
	case c.isOrder():
		everyone, bare := prose.AfterOrder(c.args)
		return everyone || bare || c.hasID()
	}
	namesGrants := c.hasID() || isListed("edits commands grants", plainWords(c.args))
	return c.name == recall || c.name == revoke && (c.isForAll() || namesGrants && isOneWord(c.args))
}

func isPathShaped(args string) bool {
	return !strings.ContainsFunc(args, unicode.IsSpace) && strings.ContainsAny(strings.TrimRight(args, "."), "/.")
}

func (c command) String() string {
	everyone, _ := prose.AfterOrder(c.args)
	switch {
	case c.name == ofClient:
		word, _ := firstWord(c.args)
		return word
	case len(c.named) > 0:
		return c.name + " " + shortID(c.named[0].Origin.Session)
	case everyone && c.isOrder(), c.isTellAll():
		return c.name + " all"
	}
	return c.name
}

// hasID reports whether the owner has tried to name a session.
func (c command) hasID() bool { return len(c.named) > 0 || c.mistyped != "" }

func (c command) isOrder() bool { return c.name == stop || c.name == resume }

// takesSession reports whether an id may follow the word.
func (c command) takesSession() bool {
	return slices.Contains([]string{tell, use, stop, resume, revoke, diffWord, fileWord, digestWord, "status"}, c.name)
}

// isForAll reports whether it acts on every session.
func (c command) isForAll() bool {
	everyone, bare := prose.AfterOrder(c.args)
	return (c.isOrder() || c.name == revoke) && everyone && bare && !c.hasID()
}

// isTellAll needs a colon after "/tell all", where nobody is asked whether "all good" was the message.
func (c command) isTellAll() bool {
	first, rest := firstWord(strings.ToLower(c.args))
	isAll := first == "all:" || !c.slashed && strings.TrimRight(first, ",") == "all"
	return c.name == tell && !c.hasID() && isAll && rest != ""
}

// message returns the words for the agent that a "/stop" or a "/resume" came with.
func (c command) message() string {
	if _, bare := prose.AfterOrder(c.args); bare || !c.isOrder() {
		return ""
	}
	return c.args
}

// isSentence reports whether the words may as well be a sentence that starts with the command's name.
func (c command) isSentence() bool {
	takesWords := slices.Contains([]string{tell, recall, newWord, diffWord, fileWord}, c.name)
	return takesWords && !c.slashed && c.args != "" && len(c.named) == 0
}

// isDoubtful reports whether the words read as a sentence, as "Tell the customer…" and "Stop all the containers" do.
func (c command) isDoubtful() bool {
	switch {
	case c.slashed:
		return false
	case c.name == tell:
		return len(c.named) == 0 && prose.NamesListener(c.args)
	case c.name == recall:
		return prose.IsNoQuery(c.args) || strings.Contains(c.args, "\n")
	}
	return c.message() != ""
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
