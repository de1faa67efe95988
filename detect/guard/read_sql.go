package guard

import (
	"slices"
	"strings"

	"beckon/detect/shell"
	"beckon/internal/sys/lex"
)

// spoken is all the text that a client is handed.
func spoken(s shell.Step) string { return strings.Join(s.Args, " ; ") + " ; " + s.Input() }

// statements returns the words of each SQL statement that a client is handed, in lower case.
func statements(s shell.Step) (all [][]string) {
	text := strings.ToLower(spoken(s))
	for _, flag := range []string{"--command=", "--execute=", "--query="} {
		text = strings.ReplaceAll(text, flag, "")
	}
	for statement := range strings.SplitSeq(text, ";") {
		var words []string
		for line := range strings.Lines(statement) {
			code, _, _ := strings.Cut(line, "-- ")
			words = append(words, strings.FieldsFunc(code, isSQLGap)...)
		}
		words = slices.DeleteFunc(words, func(w string) bool { return lex.Among(w, "if not exists only") })
		if len(words) > 1 {
			all = append(all, words)
		}
	}
	return all
}

func isSQLGap(r rune) bool { return strings.ContainsRune(" \t\r\n,(\"`", r) }

func wipedBySQL(s shell.Step) (target string, names []string) {
	o := parseOptions(s.Args, "-c -e -h -p -U -u -d -D --command --execute --dbname --database")
	opened := append(o.values("-d -D --dbname --database"), o.operand(0))
	inThrowaway := slices.ContainsFunc(opened, func(db string) bool {
		return db == ":memory:" || !strings.Contains(db, " ") && isThrowaway(db)
	})
	var all []string
	for _, words := range statements(s) {
		what, listed := wipedByStatement(words)
		for _, name := range listed {
			isDatabase := what == "the database"
			isSpared := inThrowaway && !isDatabase || isThrowaway(name) && (isDatabase || what == "the schema")
			if !isSpared {
				names, all = append(names, name), append(all, what+" "+name)
			}
		}
	}
	return strings.Join(all, ", "), names
}

func wipedByStatement(words []string) (what string, names []string) {
	switch {
	case words[0] == "drop" && lex.Among(words[1], "database schema table"):
		what, names = "the "+words[1], words[2:]
	case words[0] == "truncate" && words[1] == "table", words[0] == "delete" && words[1] == "from" && len(words) == 3:
		what, names = "all rows of", words[2:]
	case words[0] == "truncate":
		what, names = "all rows of", words[1:]
	}
	isOption := func(word string) bool { return lex.Among(word, "cascade restrict restart continue with on sync") }
	if end := slices.IndexFunc(names, isOption); end >= 0 {
		names = names[:end]
	}
	return what, names
}

// madeBy returns the databases and tables that cannot have been there before, if the step succeeds.
// `volume create` also succeeds on a volume that is there.
func madeBy(s shell.Step) (names []string) {
	switch {
	case s.Is("createdb"):
		return parseOptions(s.Args, "-h -p -U -O -T --host --port --username").operands
	case s.Is(sqlClients) && !strings.Contains(strings.ToLower(spoken(s)), "if not exists"):
		var dropped []string // To drop a table and make it again is still to wipe it.
		for _, words := range statements(s) {
			if len(words) > 2 && words[0] == "drop" {
				dropped = append(dropped, words[2])
			}
			if len(words) > 2 && words[0] == "create" && !slices.Contains(dropped, words[2]) {
				names = append(names, words[2])
			}
		}
	}
	return names
}
