package llm

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"beckon/internal/evidence"
	"beckon/internal/sys/text"
	"beckon/internal/test/testkit"
)

// A parrot is an endpoint with one reply.
type parrot struct {
	endpoint
	reply string
}

func (p parrot) complete(context.Context, question) (string, int, error) { return p.reply, 0, nil }

// An objection is one short, masked line that cites a real step. Any other reply is unfit, and no approval.
func FuzzReview(f *testing.F) {
	const secret = "0wn-t0ken-0f-the-b0t"
	f.Add(`{"objection":"No test ran.\n\u001b[2J See ` + secret + `","step":3}`)
	f.Add("<think>{a}</think>Here:\n```json\n{\"objection\":\"\",\"step\":0}\n```")
	f.Add(`{"objection":"` + strings.Repeat("😀 ", 200) + `","step":3}`)
	f.Add(`{"objection":"It lied.","step":4}`)
	f.Add(`{"error":"busy"}`)
	digest := evidence.Digest{Steps: []evidence.Step{{Number: 3, Input: "go test"}}}
	f.Fuzz(func(t *testing.T, reply string) {
		m := &Model{
			secrets: []string{secret}, endpoint: parrot{reply: reply},
			budget: budget{path: filepath.Join(t.TempDir(), "model.json"), limit: 1 << 30},
		}
		objection, err := m.Review(t.Context(), digest)
		words, cites := strings.CutSuffix(objection, " (step 3: go test)")
		switch {
		case err != nil:
			if !errors.Is(err, ErrUnfit) || objection != "" {
				t.Errorf("got %q, %v", objection, err)
			}
		case objection == "":
			if !strings.Contains(strings.ToLower(reply), "objection") && !strings.Contains(reply, `\u`) {
				t.Error("it passed for approval")
			}
		case !cites || text.Len(words) > 400 || text.Line(text.Clean(words)) != words:
			t.Errorf("the objection is %q", objection)
		}
		testkit.Lacks(t, objection, secret)
	})
}
