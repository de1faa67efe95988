package agent

import (
	"strings"

	"beckon/bridge"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// tell adds a line for the person at the terminal.
func (v *visit) tell(line string) { v.out.Notice = strings.TrimSpace(v.out.Notice + "\n" + line) }

// addContext adds a paragraph for the model.
func (v *visit) addContext(words string) {
	v.out.Context = strings.TrimSpace(v.out.Context + "\n\n" + words)
}

func (v *visit) mask(s string) string { return redact.Mask(s, v.Config.Secrets()...) }

// warnIfUnserved tells the person, once until a bridge runs, that something did not reach their DM.
func (v *visit) warnIfUnserved(what string) {
	serving := v.Store.Serving()
	if !serving && !v.state.Warned {
		where := "your DM"
		if !v.Config.HasChat() && v.Config.Web.On() {
			where = "the page"
		}
		v.tell("beckon: " + what + " did not go to " + where + ", because " + bridge.WhyUnserved(v.Config) + ".")
	}
	v.state.Warned = !serving
}

// lastWords masks before it cuts, since half a secret is no longer known for one.
func (v *visit) lastWords(most int) string {
	return text.ClipMiddle(strings.TrimSpace(v.mask(v.in.LastWords)), most)
}
