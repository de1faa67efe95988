package guard

import (
	"path"
	"slices"
	"strings"

	"beckon/detect/shell"
	"beckon/internal/sys/lex"
)

// What is known of the programs that keep data.
const (
	sqlClients     = "psql pgcli mysql mariadb sqlite3 duckdb clickhouse-client cockroach sqlcmd turso wrangler"
	containerTools = "docker podman nerdctl docker-compose podman-compose"
	taskRunners    = "npm pnpm yarn bun make just task rails rake mix php artisan sequelize sequelize-cli typeorm"
	// wipingTasks are what frameworks, and projects after them, call emptying the database.
	wipingTasks = "db:drop db:drop:all db:reset db:purge db:wipe db:truncate_all db:migrate:reset db-reset db-drop " +
		"reset-db migrate:fresh migrate:refresh migrate:reset ecto.drop ecto.reset schema:drop"
	// throwaway words, in a name, say that the data is made anew for each run.
	throwaway = "test tests testing testdb tmp temp scratch e2e"
	// composeVolumes stands for those of a compose project, among the names of what a session has made.
	composeVolumes = "(compose)"
)

// data finds the commands that empty a database or a volume.
func (r *reader) data(s shell.Step) {
	r.made = append(r.made, madeBy(s)...)
	target, names := wipedBy(s)
	if target == "" || s.Has("--help --dry-run") || slices.ContainsFunc(s.Env, setsTestMode) {
		return
	}
	if !areThrowaway(names, r.made) {
		r.add(Act{Effect: Wipe, target: strings.ReplaceAll(target, shell.Unknown, "…"), names: names})
	}
}

func setsTestMode(pair string) bool { return strings.HasSuffix(pair, "_ENV=test") }

// areThrowaway reports whether each name is that of test data, or of something that was made in the session.
func areThrowaway(names, made []string) bool {
	isKept := func(name string) bool { return !isThrowaway(name) && !slices.Contains(made, name) }
	return len(names) > 0 && !slices.ContainsFunc(names, isKept)
}

func isThrowaway(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' && r != '2' || r > 'z' })
	return slices.ContainsFunc(words, func(w string) bool { return lex.Among(w, throwaway) })
}

// wipedBy says what a step wipes, or "". Names are those by which it could be told to be of no value.
func wipedBy(s shell.Step) (target string, names []string) {
	const database = "the project's database"
	switch {
	case s.Is(containerTools):
		return volumesWipedBy(s)
	case s.Is("dropdb"):
		return named("database", parseOptions(s.Args, "-h -p -U --host --port --username").operands)
	case s.Is("mysqladmin") && s.Has("drop"):
		return named("database", s.Args[slices.Index(s.Args, "drop")+1:])
	case s.Is(sqlClients):
		return wipedBySQL(s)
	case s.Is("redis-cli valkey-cli"):
		if slices.ContainsFunc(strings.Fields(strings.ToLower(spoken(s))), isFlush) {
			return "the keys in Redis", nil
		}
	case s.Is("mongo mongosh"):
		if lex.Has(spoken(s), "dropDatabase(", ".drop(", "deleteMany({})") {
			return "data in MongoDB", nil
		}
	case s.Is("kubectl") && s.Has("delete"):
		o := parseOptions(s.Args, "-n --namespace --context -l")
		if kind, name, _ := strings.Cut(o.operand(1), "/"); lex.Among(kind, "pvc pv persistentvolumeclaim") {
			return named("volume", append(strings.Fields(name), o.after(2)...))
		}
	case s.Is("prisma") || s.Is(taskRunners) && s.Has("prisma"):
		if s.Has("migrate") && s.Has("reset") || s.Has("--force-reset") {
			return database, nil
		}
	case s.Is("supabase") && s.Has("db") && s.Has("reset"), s.Is(taskRunners) && s.Has(wipingTasks):
		return database, nil
	case s.Has("flush reset_db") && (s.Is("manage.py django-admin") || path.Base(s.Verb()) == "manage.py"):
		return database, nil
	}
	return "", nil
}

func isFlush(word string) bool { return word == "flushall" || word == "flushdb" }

func named(kind string, names []string) (string, []string) {
	return strings.TrimSpace("the " + kind + " " + strings.Join(names, ", ")), names
}

func volumesWipedBy(s shell.Step) (target string, names []string) {
	o := parseOptions(s.Args, "-p --project-name --file --profile --env-file --context")
	at := slices.Index(o.operands, "volume")
	switch {
	case s.Has("down") && o.has("-v --volumes"):
		name := composeVolumes
		for _, given := range slices.Concat(o.values("-p --project-name --file"), o.operands) {
			if isThrowaway(path.Base(given)) {
				name = given
			}
		}
		return "the compose project's volumes", []string{name}
	case at >= 0 && lex.Among(o.operand(at+1), "rm remove"):
		return named("volume", o.after(at+2))
	case s.Has("prune") && (at >= 0 || o.has("--volumes")):
		return "every volume that is not in use", nil
	}
	return "", nil
}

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
	var all []string
	for _, words := range statements(s) {
		last := words[len(words)-1]
		switch {
		case words[0] == "drop" && lex.Among(words[1], "database schema table") && len(words) > 2:
			names, all = append(names, words[2]), append(all, "the "+words[1]+" "+words[2])
		case words[0] == "truncate" && words[1] == "table" && len(words) > 2:
			names, all = append(names, words[2]), append(all, "all rows of "+words[2])
		case words[0] == "truncate":
			names, all = append(names, words[1]), append(all, "all rows of "+words[1])
		case words[0] == "delete" && words[1] == "from" && len(words) == 3:
			names, all = append(names, last), append(all, "all rows of "+last)
		}
	}
	o := parseOptions(s.Args, "-c -e -h -p -U -u -d -D --command --execute --dbname --database")
	for _, database := range append(o.values("-d -D --dbname --database"), o.operand(0)) {
		if database == ":memory:" || !strings.Contains(database, " ") && isThrowaway(path.Base(database)) {
			return "", nil
		}
	}
	return strings.Join(all, ", "), names
}

// madeBy returns the names of the databases, tables and volumes that a step creates.
func madeBy(s shell.Step) (names []string) {
	switch {
	case s.Is("createdb"):
		return parseOptions(s.Args, "-h -p -U -O -T --host --port --username").operands
	case s.Is(containerTools) && len(s.Args) > 2 && s.Args[0] == "volume" && s.Args[1] == "create":
		return s.Args[len(s.Args)-1:]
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
