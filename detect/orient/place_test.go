package orient_test

import "testing"

func TestARuleAndItsExceptionEachHoldInTheirPlace(t *testing.T) {
	const (
		managers  = "rule: use npm in legacy/\nrule: use pnpm, not npm | npm\n"
		libraries = "rule: use moment in legacy/\nrule: never use moment | moment\n"
		inOneRule = "rule: use pnpm, not npm, except in legacy/ | npm\n"
		folders   = "rule: never touch db/\nrule: you can edit db/seeds/ | | db/seeds/\n"
		typed     = "rule: use pnpm, not npm | npm\nprompt: use npm in legacy/\n"
	)
	for script, want := range map[string]string{
		managers + "$ npm install left-pad":                         "hint",
		managers + "$ pnpm add left-pad":                            "",
		managers + "$ cd legacy && npm install left-pad":            "",
		managers + "$ npm --prefix legacy install left-pad":         "",
		managers + "$ cd legacy/ui && pnpm add left-pad":            "hint",
		managers + "$ cd legacy && npm ci && cd .. && npm ci":       "hint",
		libraries + "edit legacy/a.ts: x => import m from 'moment'": "",
		libraries + "edit web/a.ts: x => import m from 'moment'":    "hint",
		inOneRule + "$ cd legacy && npm ci":                         "",
		inOneRule + "$ npm ci":                                      "hint",
		folders + "edit db/seeds/a.sql: a => b":                     "",
		folders + "edit db/schema.sql: a => b":                      "hint",
		typed + "$ npm install left-pad":                            "hint",
	} {
		t.Run(script, func(t *testing.T) { wantActions(t, newStage(t).play(script), want) })
	}
}
