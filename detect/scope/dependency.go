package scope

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"beckon/internal/sys/lex"
)

// NewDependency comes before the name of a package, in a reason.
const NewDependency = "new dependency: "

// manifests are those of a turn: all that they list, and why any could not be read.
type manifests struct {
	listed dependencies
	faults map[*profile]error
}

func manifestsBefore(files []*profile) manifests {
	m := manifests{dependencies{}, map[*profile]error{}}
	for _, p := range files {
		listed, err := dependenciesOf(p.place, p.Before)
		maps.Copy(m.listed, listed)
		m.faults[p] = err
	}
	return m
}

// newDependencies leaves out those that only moved here from another manifest of the turn.
func (j *judgement) newDependencies(p *profile) (names []string, err error) {
	if p.Opaque != "" && p.place.IsManifest() && !p.Deleted {
		return nil, errors.New(strings.Replace(p.Opaque, "binary", "it is not UTF-8 text", 1))
	}
	after, err := dependenciesOf(p.place, p.After)
	if err != nil || len(after) == 0 {
		return nil, err
	}
	before := j.oldManifests()
	if err := before.faults[p]; err != nil {
		return nil, err
	}
	maps.DeleteFunc(after, func(key string, _ dependency) bool { _, had := before.listed[key]; return had })
	for _, key := range slices.Sorted(maps.Keys(after)) {
		if d := after[key]; d.direct || p.place.Named("go.mod") && j.imports(d.name) {
			names = append(names, d.name)
		}
	}
	return names, nil
}

// imports reports whether the turn's Go code uses a module. `go get` marks one as indirect until `go mod tidy` is run.
func (j *judgement) imports(module string) bool {
	return slices.ContainsFunc(j.files, func(p *profile) bool {
		return p.place.Ext == ".go" && p.derived == "" && lex.Has(p.After, `"`+module+`"`, `"`+module+"/")
	})
}

func (j *judgement) checkDependencies(p *profile, f *findings) {
	names, err := j.newDependencies(p)
	if err != nil {
		f.gap = "its dependencies could not be read: " + err.Error()
		f.add(perhaps, f.gap)
	}
	for _, name := range names {
		may := j.mayAdd(name, p)
		if may != asked && p.Typed != nil && !p.Typed(name) {
			f.doubts = append(f.doubts, risk{what: "new dependency that no edit of this session wrote: " + name})
		} else {
			f.add(may, NewDependency+name)
		}
	}
}

func (j *judgement) addsOnlyWhatWasAsked(p *profile) bool {
	names, _ := j.newDependencies(p) // checkDependencies reports a fault.
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return j.mayAdd(name, p) != asked })
}

// servesTheWork reports whether the change is to the entry of a package that a requested file uses.
func (j *judgement) servesTheWork(manifest *profile) bool {
	listed, _ := dependenciesOf(manifest.place, manifest.After) // checkDependencies reports a fault.
	added, _ := manifest.lines()
	changed := strings.Join(added, "\n")
	for _, d := range listed {
		if !strings.Contains(changed, d.name) {
			continue
		}
		for i, p := range j.files {
			isRequested := p.place.IsCode() && j.scores[i].unrelated < doubtBar
			if isRequested && lex.Has(p.After, d.name, strings.ReplaceAll(d.name, "-", "_")) {
				return true
			}
		}
	}
	return false
}

// vagueNameParts are in too many packages' names to stand for one.
const vagueNameParts = "core api node python client utils"

// packageNames are the ways to name one package.
type packageNames struct {
	full  string
	short []string
}

func namesOfPackage(name string) packageNames {
	return packageNames{strings.TrimPrefix(name, "@types/"), shortNames(name)}
}

func (c packageNames) includes(w string) bool {
	isSpeltOut := w == c.full || strings.HasPrefix(w, c.full+"@")
	differsInJS := w+".js" == c.full || w == c.full+".js" || strings.ReplaceAll(w, ".", "") == c.full
	return isSpeltOut || differsInJS || slices.Contains(c.short, w)
}

func packageWord(w string) string {
	w, _, _ = strings.Cut(plainName(w), "@v")
	return w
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
		if len(part) > 2 && !lex.Among(part, vagueNameParts) {
			short = append(short, part)
		}
	}
	return short
}

// isNewWord reports whether the repository had no use for a word before the turn.
func (j *judgement) isNewWord(w string) bool {
	isIndexed := j.Index.Files.count(hash(w, 'i'))+j.Index.Files.count(wordTerm(w)) > 0
	return !isIndexed && !slices.ContainsFunc(j.files, func(p *profile) bool {
		wasInPath := !p.Created && strings.Contains(p.place.Full, w)
		return wasInPath || p.derived == "" && strings.Contains(strings.ToLower(p.Before), w)
	})
}
