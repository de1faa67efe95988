package chat_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"beckon/bridge"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestEachStyleIsShownAndTheWordsAreReadBack(t *testing.T) {
	const card = "‹bold›beckon‹/bold› 😀 · ‹italic›é *x*‹/italic› ‹strike›old‹/strike›\n" +
		"‹quote›It ran ‹code›a `b` c‹/code›.\n\n- ‹bold›done‹/bold›‹/quote›\n" +
		"‹block sh›cat <<EOF\n```\n> @everyone [a](b)\nEOF‹/block›\n\n‹block›two‹/block›\n#k7f2"
	onEach(t, func(t *testing.T, r *rig) {
		m := styled(card)
		sent, err := r.chat.Send(t.Context(), m)
		testkit.Check(t, err)
		if got := r.Await().Marked(); got != card {
			t.Errorf("got:\n%s", got)
		}
		r.listen()
		r.Reply(r.Await(), "a reply")
		if got := r.received("a reply")[0].Reply.Text; got != m.Text {
			t.Errorf("it was read back as %q", got)
		}

		m.Styles = m.Styles[:1]
		testkit.Check(t, r.chat.Edit(t.Context(), sent.ID, m))
		if got := r.Await(); got.Text != m.Text || len(got.Styled("block")) > 0 || len(got.Styled("bold")) != 1 {
			t.Errorf("the edit left:\n%s", got.Marked())
		}
	})
}

// randomMarked makes lines of styled stretches, out of what each platform might take for markup.
func randomMarked(random *rand.Rand) string {
	pieces := strings.Split("\\,*,**,_,~,~~,|,||,`,```,[,],(,),](https://a.example),<,>,#,-,.,:,/,@, ,"+
		"a,1,é,😀,a_b,<a:/,://,@everyone,<@1>,<!here>,&,> ,# ,1. , /stop ,192.0.2.9/", ",")
	words := func() (s string) {
		for range 1 + random.IntN(4) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	mark := func(kind, s string) string { return "‹" + kind + "›" + s + "‹/" + kind + "›" }
	line := func() (s string) {
		for range 1 + random.IntN(4) {
			stretch := words()
			for _, kind := range []string{"code", "strike", "italic", "bold"} {
				if random.IntN(4) == 0 {
					stretch = mark(kind, stretch)
				}
			}
			s += stretch
		}
		return s
	}
	marked := "start\n"
	for range 4 {
		kinds := []string{line(), mark("quote", "q"+line()+"\n"+line()), mark("block", words()+"b\nb"+words())}
		marked += kinds[random.IntN(len(kinds))] + "\n"
	}
	return marked + "end"
}

// kindsAt returns the kinds of formatting on one byte. Code goes with no emphasis.
func kindsAt(spans []fakechat.Span, at int) (kinds []string) {
	for _, s := range spans {
		if s.Start <= at && at < s.End {
			kinds = append(kinds, s.Kind)
		}
	}
	if slices.Contains(kinds, "code") {
		kinds = slices.DeleteFunc(kinds, func(kind string) bool { return kind != "code" && kind != "quote" })
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

func TestNoTextChangesOrLeavesItsStyle(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		random := rand.New(rand.NewPCG(1, 2))
		sent, err := r.chat.Send(t.Context(), bridge.Message{Text: "x"})
		testkit.Check(t, err)
		for range 500 {
			marked := randomMarked(random)
			m := styled(marked)
			testkit.Check(t, r.chat.Edit(t.Context(), sent.ID, m))
			shown := r.Await()
			if shown.Text != m.Text {
				t.Fatalf("%q is shown as %q", marked, shown.Marked())
			}
			var asked []fakechat.Span
			for _, s := range m.Styles {
				asked = append(asked, fakechat.Span{Kind: string(s.Kind), Start: s.Start, End: s.End})
			}
			for at, c := range m.Text {
				got, want := kindsAt(shown.Spans, at), kindsAt(asked, at)
				if r.Name == "Telegram" && slices.Contains(got, "code") { // It may be a link.
					want = kindsAt(append(slices.Clone(asked), fakechat.Span{Kind: "code", Start: at, End: at + 1}), at)
				}
				if !unicode.IsSpace(c) && !slices.Equal(got, want) {
					t.Fatalf("at %.10q, got %q, want %q in %q", m.Text[at:], got, want, marked)
				}
			}
		}
	})
}

func TestTheLongestMessageThatFitsIsTakenWhole(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		for _, piece := range []string{"<😀& *word* ", "‹bold›a‹/bold› ‹code›b‹/code›\n", "‹block›```‹/block›\nx\n"} {
			repeated := func(n int) bridge.Message { return styled("beckon\n" + strings.Repeat(piece, n) + "#k7f2") }
			most := 1
			for step := 1024; step > 0; step /= 2 {
				if r.chat.Info().Fits(repeated(most + step)) {
					most += step
				}
			}
			_, err := r.chat.Send(t.Context(), repeated(most))
			testkit.Check(t, err)
			if most < 20 || r.Await().Text != repeated(most).Text {
				t.Errorf("%d of %q fit, and are shown as %q", most, piece, r.Await().Text)
			}
		}
		if r.Name == "Telegram" {
			_, err := r.chat.Send(t.Context(), styled(strings.Repeat("‹quote›a‹/quote›\nb\n", 101)))
			if !errors.Is(err, bridge.ErrRejected) {
				t.Errorf("styles were dropped in silence: %v", err)
			}
		}
	})
}

func TestALinkKeepsItsAddress(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		r.listen()
		r.Do(fakechat.Act{Text: "see 😀 the docs now", Links: map[string]string{"the docs": "https://a.example/?b&c"}})
		want := "see 😀 the docs (https://a.example/?b&c) now"
		if r.Name == "Discord" {
			want = "see 😀 [the docs](https://a.example/?b&c) now"
		}
		if got := r.received("see")[0].Text; got != want {
			t.Errorf("got %q", got)
		}
	})
}
