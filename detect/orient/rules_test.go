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
