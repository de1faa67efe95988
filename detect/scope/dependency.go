package scope

import (
	"maps"
	"slices"
	"strings"
)

// NewDependency comes before the name of a package, in a reason.
const NewDependency = "new dependency: "

// newDependencies leaves out those that only moved here from another manifest of the turn.
func (j *judgement) newDependencies(p *profile) (names []string, err error) {
	after, err := dependenciesOf(p.place, p.After)
	if err != nil || len(after) == 0 {
		return nil, err
	}
	for _, other := range j.files {
		before, err := dependenciesOf(other.place, other.Before)
		if err != nil && other == p {
			return nil, err
		}
		maps.DeleteFunc(after, func(name string, _ bool) bool { _, had := before[name]; return had })
	}
	maps.DeleteFunc(after, func(_ string, direct bool) bool { return !direct })
	return slices.Sorted(maps.Keys(after)), nil
}

func (j *judgement) checkDependencies(p *profile, f *findings) {
	names, err := j.newDependencies(p)
	if err != nil {
		f.add(perhaps, "its dependencies could not be read: "+err.Error())
	}
	for _, name := range names {
		f.add(j.mayAdd(name, p), NewDependency+name)
	}
}

func (j *judgement) addsOnlyWhatWasAsked(p *profile) bool {
	names, _ := j.newDependencies(p) // checkDependencies reports a fault.
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return j.mayAdd(name, p) != asked })
}

const packageNouns = "library lib package dependency dep crate gem framework sdk plugin"

// mayAdd must tell "use retry" from "fix the retry", when the package is called retry.
func (j *judgement) mayAdd(name string, manifest *profile) permission {
	full, short := strings.TrimPrefix(name, "@types/"), shortNames(name)
	may := unasked
	for _, clause := range j.request.asked {
		for i, w := range clause {
			if w, _, _ = strings.Cut(strings.ReplaceAll(w, "_", "-"), "@v"); w != full && !strings.HasPrefix(w, full+"@") && !slices.Contains(short, w) && w+".js" != full && w != full+".js" && strings.ReplaceAll(w, ".", "") != full {
				continue
			}
			before := clause[max(0, i-3):i]
			cued := saysAny(before, "use using install adopt import require via") || saysAny(clause, packageNouns) ||
				hasAny(before, "to with") && saysAny(clause[:i], "switch migrate move port replace convert")
			unmistakable := strings.ContainsAny(w, "/:@") || j.isStrange(w) && (w == full || hasAny(before, "add with"))
			if (cued || unmistakable) && (!saysAny(before, removal) || hasAny(before, "with to use using")) {
				return asked
			}
		}
		if saysAny(clause, packageNouns) && saysAny(clause, "add install use pick choose find pull bring") ||
			manifest.Created && saysAny(clause, "create scaffold bootstrap init initialize start build set setup new") {
			may = perhaps
		}
	}
	return may
}

// shortNames returns what people call a package, such as cobra for github.com/spf13/cobra.
func shortNames(name string) []string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("/:@", r) })
	if last := parts[len(parts)-1]; len(parts) > 1 && last[0] == 'v' && strings.Trim(last[1:], "0123456789") == "" {
		parts = parts[:len(parts)-1]
	}
	last := parts[len(parts)-1]
	short := []string{last, strings.Join(parts[max(0, len(parts)-2):], "/"), strings.Join(parts, "/")}
	if name[0] == '@' {
		short = append(short, parts[0])
	}
	for part := range strings.FieldsFuncSeq(last, func(r rune) bool { return r == '-' || r == '.' }) {
		if len(part) > 2 && !among(part, "core api node python client utils") {
			short = append(short, part)
		}
	}
	return short
}

// isStrange reports whether the repository had no use for a word before the turn.
func (j *judgement) isStrange(w string) bool {
	return j.Index.Files.count(hash(w, 'i'))+j.Index.Files.count(wordTerm(w)) == 0 && !slices.ContainsFunc(j.files, func(p *profile) bool {
		return strings.Contains(p.place.full, w) && !p.Created || p.derived == "" && strings.Contains(strings.ToLower(p.Before), w)
	})
}
