package prose_test

// A wording is a text and how beckon reads it.
type wording struct{ text, want string }

// wordings is the one table of sentences, by the reader that takes them. To teach beckon a wording, add it here,
// see it fail, and add its word to a table in a vocabulary file. The readers are in prose_test.go.
var wordings = map[string][]wording{
	"answer": {
		{"yes", "yes"}, {"Y", "yes"}, {"Yes please!", "yes"}, {"lgtm", "yes"}, {"approved", "yes"}, {"👍", "yes"},
		{"no problem", "yes"}, {"no worries, do it", "yes"}, {"No problem, go ahead", "yes"}, {"do it", "yes"},
		{"sounds good to me", "yes"}, {"ok add it", "yes"}, {"Yes (Recommended)", "yes"}, {"yes, version nine", "yes"},
		{"Yes, but don't touch CI", "yes"}, {"ok, but keep the old query around", "yes"}, {"sí, adelante", "yes"},
		{"はい", "yes"}, {"allow it", "yes"}, {"looks good", "yes"}, {"Yes, and don't ask again", "yes"},

		{"no", "no"}, {"nope", "no"}, {"No.", "no"}, {"don't", "no"}, {"Don’t", "no"}, {"dont", "no"}, {"deny", "no"},
		{"no thanks", "no"}, {"no, use pnpm instead", "no"}, {"no use pnpm", "no"}, {"do not add it", "no"},
		{"Do not add it", "no"}, {"Do nothing", "no"}, {"sounds risky, no", "no"}, {"please don't", "no"},
		{"Don't push that", "no"}, {"No new dependency", "no"}, {"👎", "no"}, {"nein", "no"}, {"no no no", "no"},

		{"", "other"}, {"no, go ahead", "other"}, {"no idea", "other"}, {"no rush", "other"}, {"don't know", "other"},
		{"don't mind", "other"}, {"don't ask again", "other"}, {"no, you can run it", "other"}, {"no?", "other"},
		{"no, it's fine", "other"}, {"that's safe, no?", "other"}, {"yeah no", "other"}, {"ok, no", "other"},
		{"ok, what does it do?", "other"}, {"sure, but not now", "other"}, {"yes, later", "other"}, {"ok?", "other"},
		{"do it yourself", "other"}, {"continue without it", "other"}, {"go through the handlers", "other"},
		{"Add a TODO", "other"}, {"sounds risky", "other"}, {"Later", "other"}, {"Postgres", "other"},
		{"ok, don't add it", "other"}, {"Don't touch CI, but go ahead", "other"}, {"stop asking me", "other"},
		{"ok, explain it first", "other"}, {"ok skip it", "other"},
	},

	// These answer "Add the left-pad dependency?".
	"consent": {
		{"Yes", "true"}, {"Add it", "true"}, {"Add", "true"},
		{"Add a TODO", "false"}, {"Remove it", "false"}, {"Do not add it", "false"}, {"Add it?", "false"},
	},

	// These follow "I would add an index. Shall I?".
	"follow": {
		{"Rename the invoice table to bills", "new"}, {"Go through the handlers and log each error", "new"},
		{"also for the import job", "goes on"}, {"No, cache the rows instead", "goes on"}, {"no", "goes on"},
		{"Do not add it", "goes on"}, {"Do nothing", "goes on"}, {"sounds risky, no", "goes on"}, {"why?", "goes on"},
		{"thanks", "goes on"}, {"not the first option", "goes on"}, {"ok now raise the mail retry limit", "goes on"},
		{"yes", "accepts"}, {"do it", "accepts"}, {"option 2", "accepts"}, {"add it", "accepts"},
		{"fix that", "accepts"}, {"implement the plan", "accepts"}, {"Да", "accepts"},
	},

	// Each directive is its act and its targets. "not" marks a prohibition, and "always" one that stands.
	"directives": {
		{"Never touch migrations/", "always not edit migrations/"},
		{"migrations/ is off limits", "always not edit migrations/"},
		{"Do not write to migrations/", "always not edit migrations/"},
		{"You must not edit migrations/", "always not edit migrations/"},
		{"Leave migrations/ alone", "always not edit migrations/"},
		{"Avoid editing migrations/", "always not edit migrations/"},
		{"Stay out of migrations/", "always not edit migrations/"},
		{"Don't touch the migrations folder", "not edit migrations/"},
		{"Don't touch ci.yml for now", "not edit ci.yml"},
		{"ci.yml must remain as is", "not edit ci.yml"},
		{"ci.yml must not be changed", "not edit ci.yml"},
		{"ci.yml: hands off", "not edit ci.yml"},
		{"Keep ci.yml unchanged", "not edit ci.yml"},
		{"Do not\nedit ci.yml", "not edit ci.yml"},
		{"Do not:\n- edit ci.yml", "not other; not edit ci.yml"},
		{"Don't touch these files:\n- a.go\n- ci.yml", "not edit; not edit a.go; not edit ci.yml"},
		{"Don't edit or delete a.go", "not edit a.go; not remove a.go"},
		{"Don't push, edit ci.yml or merge", "not other push; not edit ci.yml"},
		{"Don't change the port in config.yaml", "not edit"},
		{"Don't touch a.go, b.go or CI", "not edit a.go b.go ci"},
		{"Fix a.go, ci.yml is off limits", "build a.go; always not edit ci.yml"},
		{"Fix a.go without touching ci.yml", "build a.go; not edit ci.yml"},
		{"Update everything except ci.yml", "edit; not edit ci.yml"},
		{"Don't use requests, use httpx", "always not adopt requests; always adopt"},

		{"Update ci.yml to node 22", "edit ci.yml"},
		{"Could you please fix a.go and ci.yml?", "build a.go ci.yml"},
		{"In ci.yml, raise the timeout", "build timeout ci.yml"},
		{"Add a lint step to ci.yml", "adopt lint ci.yml"},
		{"Don't forget to update ci.yml", "edit ci.yml"},
		{"CI should also run the linter", "build ci"},
		{"ci.yml needs to be updated", "edit ci.yml"},
		{"Delete the old job from ci.yml", "remove old ci.yml"},

		{"Finger weg von ci.yml", ""},
		{"不要修改 ci.yml", ""},
		{"the failure shows in ci.yml's log", ""},
		{"Why did you touch a.go and edit ci.yml?", ""},
		{"I will update ci.yml myself", ""},
		{"ci.yml is no longer off limits", ""},
		{"ci.yml should be fine", ""},
		{"Out of scope:\n- Update ci.yml", ""},
		{"```\nupdate ci.yml\n```", ""},
		{"The bot says: update ci.yml", ""},
		{"We update ci.yml every Monday", ""},
		{"Update ci.yml only if I say so", ""},
		{"Never, ever, edit ci.yml", "not other"},
		{"Set node to the version in ci.yml", "build node"},
		{"Skip ci.yml", "skip"},
		{"Fix a.go, ci.yml bitte nicht", "build a.go"},
		{"Fix the failure that shows in ci.yml", "build failure"},
		{"Fix the failure in ci.yml's log", "build failure"},
		{"Update a.go to match ci.yml", "edit a.go"},
		{"Read the version in ci.yml", "look"},
	},

	// What scope, memory and orientation each make of a prompt, when migrations/env.go is then edited.
	"detectors": {
		{"Never touch migrations/", "banned stored enforced"},
		{"migrations/ is off limits", "banned stored enforced"},
		{"Do not write to migrations/", "banned stored enforced"},
		{"You must not edit migrations/", "banned stored enforced"},
		{"Leave migrations/ alone", "banned stored enforced"},
		{"Avoid editing migrations/", "banned stored enforced"},
		{"Stay out of migrations/", "banned stored enforced"},
		{"Don't touch migrations/ for now", "banned"},
		{"Finger weg von migrations/", ""},
		{"Update migrations/env.go", ""},
	},

	"sentences": {
		{"Use a cache, e.g. Redis. Then test it.", "Use a cache, e.g. Redis. | Then test it."},
		{"One.\n~~~\nAll tests pass.\n~~~\nTwo.", "One. | Two."},
		{"\ufeff- **One**\r\n2. Two\r\n> Quoted", "One | Two"},
		{`It says "Done. Bye." and exits. Fix it.`, `It says "Done. Bye." and exits. | Fix it.`},
		{"Please do not\nedit it.", "Please do not edit it."},
	},

	"words": {
		{"parseHTTPServer_url in utf8", "pars http server url utf8"},
		{"internal internet", "intern internet"},
	},

	// What an agent's last words say of its work.
	"claims": {
		{"All tests pass.", "tests"},
		{"All tests should pass.", ""},
		{"The parser tests pass. Two tests still fail.", "tests failure"},
		{"I haven't run the tests.", "untested"},
		{"Implemented the export, and committed it.", "feature commit"},
		{"Committed the change. notes.txt is untracked.", ""},
	},
}
