package watch

import "testing"

func TestASlashCommandIsToldFromAPath(t *testing.T) {
	for text, want := range map[string][2]string{
		"/review":                    {"/review", ""},
		"/team:plan\nthe mail queue": {"/team:plan", "the mail queue"},
		"/var/log is full":           {},
		"run /review":                {},
		"/ is full":                  {},
	} {
		if name, arguments := (Entry{Kind: Prompt, Text: text}).Command(); [2]string{name, arguments} != want {
			t.Errorf("%q is the command %q with %q", text, name, arguments)
		}
	}
}
