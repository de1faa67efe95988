package prose

import (
	"slices"
	"strings"
)

// Accepted returns the part of an agent's last words, or of its question, that a reply agrees to, or "".
// That is the option that it picks from a list. A plain yes takes all, unless the question offers a choice.
func Accepted(lastWords, reply string) string {
	if lastWords == "" || reply == "" {
		return ""
	}
	if option := pickedOption(lastWords, reply); option != "" {
		return option
	}
	agrees := Grants(lastWords, reply) || SaysNothing(reply) && Follows(lastWords, reply) == Accepts
	agrees = agrees || ordersItBack(lastWords, reply)
	offersChoice := slices.ContainsFunc(Sentences(lastWords), func(s Sentence) bool {
		return s.Asks() && List("or,which").HasAny(Names(s.Text))
	})
	if !agrees || offersChoice || Answer(reply) == No || !proposes(lastWords) && !EndsOnQuestion(lastWords) {
		return ""
	}
	return lastWords
}

// ordersItBack is true of "yes, discard them", to an offer of a discard in any words.
func ordersItBack(lastWords, reply string) bool {
	said := Leaves(reply)
	if len(said) != 1 || said[0].Forbidden || len(said[0].object) == 0 || !said[0].isOfPronoun() {
		return false
	}
	return slices.ContainsFunc(Proposed(lastWords), func(l Leave) bool { return l.Deed == said[0].Deed })
}

// pickedOption returns the last item that has the number or the letter that the reply consists of, as "do b" does.
func pickedOption(lastWords, reply string) string {
	const picking = leadIns + ",do,go,with,for,option,try,use,take,number"
	words := Names(reply)
	words = words[picking.skip(words):]
	isMark := len(words) > 0 && len(words[0]) == 1 && courtesies.skip(words[1:]) == len(words)-1
	if !isMark || strings.Contains(reply, "?") {
		return ""
	}
	var option []string
	inside := false
	for line := range strings.Lines(lastWords) {
		mark, rest := cutMark(line)
		switch {
		case mark == words[0]:
			option, inside = []string{rest}, true
		case mark != "":
			inside = false
		case inside && !strings.Contains(line, "?"):
			option = append(option, line)
		}
	}
	return strings.Join(option, "")
}

// cutMark takes the "2." or the "**Option B:**" off an item of a list.
func cutMark(line string) (mark, rest string) {
	line = strings.TrimLeft(strings.ReplaceAll(line, "**", ""), " #-*(")
	line = strings.TrimPrefix(line, "Option ")
	if len(line) < 3 || !strings.ContainsAny(line[1:2], ".):") || line[2] != ' ' {
		return "", line
	}
	return strings.ToLower(line[:1]), line[3:]
}
