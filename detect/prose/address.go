package prose

import (
	"slices"
	"strings"
	"unicode"
)

// The tables for what the owner types to beckon itself.
const (
	everyoneWords List = "all,every,everything,everyone,everybody,both"
	// orderFillers add nothing to a "stop" or a "resume".
	orderFillers List = "now,right,please,pls,immediately,asap,at,once,of,them,it,the,my,you," +
		"agent,agents,session,sessions,work,working,running"
	listeners List = "the,a,an,my,our,your,their,each,every,all,him,her,them,everyone,everybody,people,users,customers"
	// reportedOpenings start what somebody is to be told.
	reportedOpenings List = "that,we,i,they,about,how,why,what,when,sorry,thanks"

	// outrightNo needs no reading of what follows it.
	outrightNo List = "deny,denied,deny it,reject,rejected,decline,declined"
	// reassurances make a "no" the answer to a worry, as in "no, it's safe".
	reassurances List = "safe,fine,ok,okay,good,correct,right,harmless,mind,objection,objections,problem,worries," +
		"concern,concerns,issue,issues,kidding,actually,wait"
	goAheads List = "it,that,this,ahead,on,away"
)

// AfterOrder reads the words after a "stop" or a "resume". They may name everyone, as "all of them" does,
// and they are bare if they say nothing else, as "all the containers" does.
func AfterOrder(rest string) (everyone, bare bool) {
	words := Names(rest)
	bare = (everyoneWords + "," + orderFillers).skip(words) == len(words)
	if bare {
		return everyoneWords.HasAny(words), true
	}
	return everyoneWords.Has(words[0]), false
}

// NamesListener reports whether the words after "tell" start with whom to tell, as in "the customer that…",
// "Bob the…" or "support we…".
func NamesListener(rest string) bool {
	words := Names(rest)
	if len(words) < 2 {
		return false
	}
	isName := unicode.IsUpper([]rune(strings.TrimSpace(rest))[0])
	return isName || listeners.Has(words[0]) || reportedOpenings.Has(words[1])
}

// IsNoQuery reports whether the words after "recall" go on as a sentence does: "that we use pnpm", or "the release".
func IsNoQuery(rest string) bool {
	words := Names(rest)
	return len(words) > 1 && (words[0] == "that" || listeners.Has(words[0]))
}

// Refuses is a stricter [Answer], for where a No acts at once. It takes a reason only if nothing in it could be a yes.
func Refuses(answer string) bool {
	parts := answerParts(answer[:min(len(answer), maxAnswer)])
	if len(parts) > 0 && isOnly(outrightNo, parts[0]) {
		return true
	}
	return Answer(answer) == No && !slices.ContainsFunc(parts[1:], mayConsent)
}

// RefusesCommand is a stricter [Refuses]. It takes "no, use pnpm", but "don't push" only if the command is a push.
func RefusesCommand(answer, command string) bool {
	if !Refuses(answer) {
		return false
	}
	opening := answerParts(answer[:min(len(answer), maxAnswer)])[0].words
	named, own := contentOf(opening), Names(command)
	isInCommand := func(word string) bool { return slices.Contains(own, word) }
	return len(opening) == 1 || len(named) == 0 || slices.ContainsFunc(named, isInCommand)
}

// mayConsent finds a reassurance, an option's number, or a short order to get on with it, such as "ship it".
func mayConsent(part span) bool {
	words := part.words
	if reassurances.HasAny(words) && !slices.Contains(words, "not") || slices.Contains(words, "mind") {
		return true
	}
	isGoAhead := len(words) == 2 && goAheads.Has(words[1]) && readPart(part) != No
	return isGoAhead || len(words) == 1 && IsNumber(words[0])
}
