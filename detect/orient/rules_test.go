package orient_test

import "testing"

func TestAMentionLiftsNoRule(t *testing.T) {
	const rule = "rule: use pnpm, not npm | npm\nprompt: "
	for _, mention := range []string{
		"add the zod npm package", "install the npm package zod", "add an npm script for lint",
		"add a link to npm", "add support for npm", "add a section on npm",
	} {
		t.Run(mention, func(t *testing.T) {
			wantActions(t, newStage(t).play(rule+mention), "")
			wantActions(t, newStage(t).play(rule+mention+"\n$ npm install zod"), "hint")
		})
	}
	for _, request := range []string{"install zod with npm", "just use npm for this", "run npm install"} {
		t.Run(request, func(t *testing.T) {
			wantActions(t, newStage(t).play(rule+request), "hint")
			wantActions(t, newStage(t).play(rule+request+"\n$ npm install zod"), "hint") // The reminder alone.
		})
	}
}

func TestTerseRulesAreEnforced(t *testing.T) {
	const edit = "\nedit migrations/001.sql: a => b"
	expect(t, 1, "rule: ",
		"no lodash\n$ npm install lodash", "no lodash\nwrite a.js: import _ from 'lodash'",
		"no npm, only pnpm\n$ npm install", "pnpm only\n$ yarn add zod", "always use pnpm\n$ npm install",
		"always use uv\n$ pip install httpx", "migrations/ is read-only"+edit, "migrations/ is frozen"+edit,
		"never modify existing migrations"+edit, "never edit old migrations"+edit,
	)
	expect(t, 0, "rule: ",
		"no npm, only pnpm\n$ pnpm install", "no npm, only pnpm\n$ npm install -g pnpm",
		"always use pnpm\n$ pnpm add zod", "always use pnpm\n$ pip install httpx",
		"always use uv\n$ uv pip install httpx", "use bun to run scripts\n$ npm install",
		"you can use yarn\n$ npm install", "migrations/ is not frozen"+edit, "never run old migrations"+edit,
		"migrations/ is read-only in production"+edit,
		"never modify existing migrations\nuntracked: migrations/002.sql\nwrite migrations/002.sql: x",
	)
}
