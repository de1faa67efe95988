package recall

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"beckon/detect/files"
	"beckon/internal/memory"
	"beckon/internal/sys/text"
)

// Brief says what someone should know before working on a file or folder, named from the root.
// For "" or "." it is about the whole repository.
func Brief(store *memory.Store, name string) (Answer, error) {
	const reach, few = 300, 5
	decisions, err := store.InForce()
	if err != nil {
		return Answer{}, err
	}
	var records, general []memory.Record
	if name == "" || name == "." {
		records, err = recentWork(store, reach)
		records = slices.Concat(decisions, records)
	} else {
		records, err = about(store, name, reach)
		general = slices.DeleteFunc(decisions, func(r memory.Record) bool { return len(r.Files) > 0 })
	}
	work := slices.DeleteFunc(slices.Clone(records), func(r memory.Record) bool { return r.Source.FromOwner() })
	explained := slices.Clone(work)
	slices.SortStableFunc(explained, func(a, b memory.Record) int { return cmp.Compare(reasons(b), reasons(a)) })

	answer, inForce := newAnswer(""), pick(records, memory.Record.InForce)
	if shown := answer.add("Decisions in force:", 2*maxItems, inForce); shown < len(inForce) {
		answer.Summary = "These are the newest decisions; `beckon memory list` has the rest."
	}
	answer.add("Decisions that name no file:", few, pick(general, anything))
	answer.add("What did not work:", few, pick(work, isSetback))
	answer.add("Lately:", few, pick(work, anything))
	answer.add("Why it is as it is:", few, pick(explained, func(r memory.Record) bool { return reasons(r) > 0 }))
	answer.addFiles("Where to start reading:", work, func(file string) bool {
		return name == "" || name == "." || file != name && memory.Record{Files: []string{file}}.Concerns(name)
	})
	return answer.orNothing(), err
}

// recentWork returns the latest turns and commits, newest first.
func recentWork(store *memory.Store, n int) ([]memory.Record, error) {
	turns, err := store.Recent(memory.Turn, n)
	if err != nil {
		return nil, err
	}
	commits, err := store.Recent(memory.Commit, n)
	work := append(turns, commits...)
	slices.SortStableFunc(work, func(a, b memory.Record) int { return b.Time.Compare(a.Time) })
	return work, err
}

// addFiles makes a section of the files that the records touch most. Each cites the first record that does.
func (a *Answer) addFiles(title string, records []memory.Record, wanted func(file string) bool) {
	const most, sweeping = 5, 20
	touching := map[string][]memory.Record{}
	for _, r := range records {
		for _, file := range r.Files {
			isChangelog := files.Of(file).IsChangelog() || files.Of(path.Dir(file)).IsChangelog()
			if len(r.Files) < sweeping && wanted(file) && !isChangelog {
				touching[file] = append(touching[file], r)
			}
		}
	}
	ranked := slices.SortedFunc(maps.Keys(touching), func(a, b string) int {
		return cmp.Or(len(touching[b])-len(touching[a]), cmp.Compare(a, b))
	})
	section := Section{Title: title}
	for _, file := range ranked[:min(len(ranked), most)] {
		r := touching[file][0]
		section.Items = append(section.Items, Item{
			Text: file, Ref: r.Ref, ID: r.ID, Source: r.Source, Time: r.Time, Files: []string{file},
			Why: "in " + text.Count(len(touching[file]), "record"),
		})
	}
	if len(section.Items) > 0 {
		a.Sections = append(a.Sections, section)
	}
}
