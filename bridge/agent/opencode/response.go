package opencode

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"beckon/bridge/agent"
	"beckon/bridge/agent/internal/markup"
	"beckon/bridge/agent/internal/wire"
	"beckon/internal/sys/text"
)

// response is what the plugin acts on.
type response struct {
	Context   string    `json:"context,omitempty"`
	Mail      string    `json:"mail,omitempty"`
	Notice    string    `json:"systemMessage,omitempty"`
	Halt      string    `json:"halt,omitempty"`
	Refuse    string    `json:"refuse,omitempty"`
	Wake      bool      `json:"wake,omitempty"`
	Watch     string    `json:"watch,omitempty"`
	Decision  *decision `json:"decision,omitempty"`
	Run       int       `json:"run,omitempty"`
	Terminals []int     `json:"terminals,omitempty"`
	// Among goes before a denial's reason if other dialogs are open.
	Among string `json:"among,omitempty"`
}

type decision struct {
	Allow   bool     `json:"allow"`
	Reason  string   `json:"reason,omitempty"`
	Answers []string `json:"answers,omitempty"`
}

// Encode implements agent.Client. A cancelled wake-up needs no word: without context, the plugin sends no prompt.
func (c *Client) Encode(out agent.Output, stdout, _ io.Writer) (exitCode int, err error) {
	if c.moment == agent.Notified && out.Cancel != "" { // Its turn has begun all the same.
		out.Halt = out.Cancel
	}
	return 0, wire.Write(stdout, response{
		Context: out.Context, Notice: out.Notice, Halt: out.Halt, Refuse: out.Refuse, Wake: out.Wake, Watch: out.Watch,
		Mail: out.Mail, Decision: (*decision)(out.Decision), Run: c.sender.run, Terminals: c.sender.terminals,
		Among: c.among(out.Decision),
	})
}

// among names the call that a denial is about. OpenCode denies all that are waiting, each with the same reason.
func (c *Client) among(d *agent.Decision) string {
	if d == nil || d.Allow || c.dialog == nil {
		return ""
	}
	const format = "[beckon] OpenCode denies all waiting calls together, but the owner's answer was only about %q. " +
		"You may ask for the others again."
	subject := cmp.Or(strings.Join(c.dialog.Files, ", "), c.dialog.Detail)
	return markup.Escape(fmt.Sprintf(format, text.Clip(subject, 200)))
}
