package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"beckon/cards"
	"beckon/internal/sys/text"
)

func printList(w io.Writer, open []cards.Card) error {
	if len(open) == 0 {
		_, err := fmt.Fprintln(w, "No open cards.")
		return err
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tKIND\tAGE\tREPO\tTITLE")
	for _, c := range open {
		fmt.Fprintf(table, "%s\t%s\t%v\t%s\t%s\n",
			c.ID, c.Kind, time.Since(c.Created).Round(time.Second), c.Origin.Repo, text.Clip(c.Title, 80))
	}
	return table.Flush()
}

type shownCard struct {
	cards.Card
	// Held says why it is in no chat yet.
	Held string `json:"held,omitempty"`
}

func printCard(w io.Writer, shown shownCard) error {
	c := shown.Card
	var out strings.Builder
	// Later lines are indented, so that nobody's text can pose as a field.
	field := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&out, "%-9s %s\n", name, strings.ReplaceAll(value, "\n", "\n          "))
		}
	}
	field("Card", fmt.Sprintf("%s (%s, %s)", c.ID, c.Kind, c.Status))
	field("Title", c.Title)
	field("From", text.Line(strings.Join([]string{
		c.Origin.Repo, c.Origin.Branch, c.Origin.Host, c.Origin.Agent, c.Origin.Session,
	}, " ")))
	field("Task", c.Origin.Task)
	field("Summary", c.Summary)
	for _, fact := range c.Facts {
		field("Fact", fact)
	}
	if c.Prompt != nil {
		field("Detail", c.Prompt.Detail)
		if c.Prompt.Masked || c.Prompt.SecretFile || c.Prompt.Cut {
			field("Warning", "parts of that are masked or cut off; the agent's terminal shows all")
		}
	}
	if c.Report != nil {
		for _, line := range c.Report.Lines {
			field("Report", line.String())
		}
		field("Opinion", c.Report.Objection)
	}
	if c.File != nil {
		field("File", fmt.Sprintf("%s (%s)", c.File.Name, text.Count(int(c.File.Size), "byte")))
	}
	field("Diff", c.Diff)
	for _, o := range c.Options {
		field("Option", describeOption(c, o))
	}
	if c.Status == cards.StatusOpen && !c.Deadline.IsZero() {
		field("Deadline", c.Deadline.Local().Format(time.DateTime))
	}
	for _, d := range c.Sent {
		field("Sent", describeDelivery(d))
	}
	field("Held", shown.Held)
	if c.Kind == cards.Dialog && c.Answer != nil {
		field("Answer", c.Answer.Option+c.Answer.Text+" (via "+c.Answer.Via+")")
	}
	for _, m := range c.Mail {
		field("Mail", describeMail(c, m))
	}
	if c.Remote != nil {
		for _, o := range c.Remote.Queued {
			field("Queued", fmt.Sprintf("%s %s%s (until %s confirms it)",
				o.Kind, strings.Join(o.Options, ", "), o.Text, c.Origin.Host))
		}
		field("Refused", c.Remote.Refusal)
	}
	field("Outcome", c.Outcome)
	_, err := io.WriteString(w, out.String())
	return err
}

func describeOption(c cards.Card, o cards.Option) string {
	line := o.Key + ": " + o.Label
	if o.Key == c.Recommend {
		line += " (recommended)"
	}
	if o.Key == c.Default {
		line += " (default)"
	}
	if o.Consequence != "" {
		line += " - " + o.Consequence
	}
	return line
}

func describeDelivery(d cards.Delivery) string {
	line := "to " + d.Via + " at " + d.At.Local().Format(time.DateTime)
	if d.Silent {
		line += ", with no sound"
	}
	return line
}

func describeMail(c cards.Card, m cards.Mail) string {
	from, progress := "from the owner via "+m.Via, "picked up"
	if m.Default {
		from = "at the deadline, chosen by nobody"
	}
	if m.Unseen {
		from += ", unseen"
	}
	if m.Unread() {
		progress = "queued"
	}
	line := fmt.Sprintf("%s: %s %s (%s)", m.ID, m.Kind, from, progress)
	if option, chosen := c.Option(m.Option); chosen {
		m.Text = option.Key + ": " + option.Label
	}
	for _, f := range m.Files {
		line += "\nwith a file to read: " + cmp.Or(f.Path, f.Name) // A mirror has no path.
	}
	return strings.TrimSpace(line + "\n" + m.Text)
}
