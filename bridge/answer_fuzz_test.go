package bridge_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"beckon/bridge"
	"beckon/bridge/markdown"
	"beckon/cards"
	"beckon/internal/test/testkit"
)

// foreignText returns what is in a message's Quotes and Blocks, which must be whole lines, and all that is not.
func foreignText(t *testing.T, m bridge.Message) (foreign, own string) {
	lined, from := "\n"+m.Text+"\n", 0
	for _, s := range m.Styles {
		switch {
		case s.Kind != bridge.Quote && s.Kind != bridge.Block:
			if s.End > from {
				t.Fatalf("%+v is in no quote of %q", s, m.Text)
			}
		case s.Start < from || lined[s.Start] != '\n' || lined[s.End+1] != '\n':
			t.Fatalf("%+v is not whole lines of its own in %q", s, m.Text)
		default:
			foreign, own, from = foreign+m.Text[s.Start:s.End], own+m.Text[from:s.Start], s.End
		}
	}
	return foreign, own + m.Text[from:]
}

func withoutSpace(s string) string { return strings.Join(strings.Fields(s), "") }

// Whatever the answer, the chat gets all of its text, set off as the agent's, and one push that has the report.
func FuzzAnswer(f *testing.F) {
	for _, unit := range []string{
		"word ", "🙂", "x", "**a b** `c`\n", "```\ncode\n\n```\n", "# h\n\ntext\n\n", "| a | b |\n|-|-|\n", "\n\n\n.",
		"> - *a\nb*\n", "✓ passed\n", "[a](b) ", "```\n" + strings.Repeat("a line\n", 300) + "```\n",
	} {
		for _, size := range []uint16{1500, 5000, 13_000} {
			f.Add(unit, size)
		}
	}
	f.Fuzz(func(t *testing.T, unit string, size uint16) {
		w := newWorld(t, rand.New(rand.NewPCG(0, 0)), false)
		draft := turn(strings.Repeat(unit, 1+int(size)/max(1, len(unit))))
		draft.Solicited = true
		card, err := w.hub.Raise(draft)
		if err != nil {
			t.Skip(err)
		}
		testkit.Check(t, w.line.Send(t.Context()))

		messages := w.chat.messages
		loud := slices.DeleteFunc(slices.Clone(messages), func(m bridge.Message) bool { return m.Silent })
		if len(loud) != 1 {
			t.Fatalf("it made %d pushes", len(loud))
		}
		_, own := foreignText(t, loud[0])
		testkit.Contains(t, own, "\n"+changed+"\n✗ "+failed+"\n")
		if strings.Contains(own, "follows as a file") { // This chat has none, so it follows in parts.
			messages = messages[1:]
		}
		var got string
		for _, m := range messages {
			foreign, _ := foreignText(t, m)
			got += foreign
		}
		want := withoutSpace(markdown.Parse(card.Summary).Text)
		last := messages[len(messages)-1]
		if len(last.Styles) == 0 && strings.HasSuffix(last.Text, "only go as a file.") {
			want = want[:len(withoutSpace(got))]
		}
		if withoutSpace(got) != want {
			t.Errorf("the chat has %d of %d bytes", len(withoutSpace(got)), len(want))
		}
		w.in(w.hub, func(tx *cards.Tx) {
			if faults := tx.Records().Faults(); len(faults) > 0 {
				t.Errorf("contained: %+v", faults)
			}
		})
	})
}
