package memory

import (
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/prose"
)

// Judged returns an answer or a plan, marked as Unenforced unless it lasts. Any other record is returned as it is.
func (r Record) Judged() Record {
	if r.Source == Plan || r.Source.FromOwner() && r.Intent != "" {
		r.Unenforced = !r.refusesPackage() && !r.choice().Lasts()
	}
	return r
}

// NotAskedFor opens the Intent of an answer to a card about scope.
const NotAskedFor = "Not asked for: "

// refusesPackage reports whether the owner had a new dependency taken out again.
func (r Record) refusesPackage() bool {
	return r.Source == Card && strings.HasPrefix(r.Intent, NotAskedFor) && len(r.Rejected) > 0
}

// judgeLate judges a record that the first release stored. A rule's prompt is gone, so only its own words tell.
func (r *Record) judgeLate() {
	switch {
	case r.Source == Note, !r.Source.FromOwner(), len(r.Supersedes) > 0 && r.choice().Agrees():
	case r.Intent == "" && r.Source != Plan:
		r.Unenforced = prose.Doubts(r.Decision)
	default:
		*r = r.Judged()
	}
}

// Decisions returns those of the records that are in force, as the detectors take them.
func Decisions(records []Record) (decisions []detect.Decision) {
	for _, r := range records {
		if !r.InForce() && !r.isExceptionAmong(records) {
			continue
		}
		d := detect.Decision{Choice: r.choice(), ID: r.ID, Ref: r.Ref, Source: string(r.Source), Time: r.Time}
		d.Files, d.Only = r.Files, d.Folder()
		if folder := d.Exempts(); folder != "" {
			d.Except = []string{folder}
		}
		decisions = append(decisions, d)
	}
	for i := range decisions {
		if exception := &decisions[i]; exception.Only != "" || exception.GivesLeave() {
			for j := range decisions {
				makeRoom(&decisions[j], exception)
			}
		}
	}
	return decisions
}

// isExceptionAmong is for a replay, whose records no store has admitted.
func (r Record) isExceptionAmong(records []Record) bool {
	return r.AmendsOnly && slices.ContainsFunc(records, r.isExceptionTo)
}

func (r Record) isExceptionTo(rule Record) bool {
	return rule.InForce() && r.choice().Folder() != "" && takesUpRefused(r.choice(), rule.choice())
}

// makeRoom keeps a rule out of the place of an exception to it. There, what the rule chose is the wrong option.
func makeRoom(rule, exception *detect.Decision) {
	if exception.GivesLeave() && exception.Only == "" {
		if !exception.Time.Before(rule.Time) && rule.Forbids() != "" {
			rule.Except = append(rule.Except, exception.Files...)
		}
		return
	}
	isNarrower := rule.Only == "" || strings.HasPrefix(exception.Only, rule.Only+"/")
	if !isNarrower || !takesUpRefused(exception.Choice, rule.Choice) {
		return
	}
	rule.Except = append(rule.Except, exception.Only)
	if usual := rule.Chosen(); usual != "" && !exception.GivesLeave() {
		exception.Rejected = appendNew(slices.Clone(exception.Rejected), usual)
	}
}

// takesUpRefused reports whether one choice is of an option that another rules out.
func takesUpRefused(one, other prose.Choice) bool {
	chosen := prose.SubjectWords(one.Chosen())
	isChosen := func(option string) bool { return chosen.Within(prose.SubjectWords(option)) }
	return len(chosen) > 0 && slices.ContainsFunc(other.RuledOut(strings.ToLower(one.Answer)), isChosen)
}
