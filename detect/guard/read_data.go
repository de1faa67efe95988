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
	// unusedVolumes is the target of a prune.
	unusedVolumes = "every volume that is not in use"
)

// data finds the commands that empty a database or a volume.
func (r *reader) data(s shell.Step) {
	target, names := wipedBy(s)
	if target == "" || s.Has("--help --dry-run") || slices.ContainsFunc(s.Env, setsTestMode) {
		return
	}
	var made []string
	for step := range s.Chain() {
		made = append(made, madeBy(step)...)
	}
	if !areAmong(names, made) {
		r.add(Act{Effect: Wipe, target: strings.ReplaceAll(target, shell.Unknown, "…"), names: names})
	}
}

func setsTestMode(pair string) bool { return strings.HasSuffix(pair, "_ENV=test") }

func areAmong(names, made []string) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(made, name) })
}

func wordsOfName(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' && r != '2' || r > 'z' })
}

// isThrowaway is for the name of a database, a volume or a compose project. A table may be about tests, and be none.
func isThrowaway(name string) bool { return hasWord(path.Base(name), throwaway) }

func isLive(name string) bool { return hasWord(name, "prod production live staging") }

func hasWord(name, list string) bool {
	return slices.ContainsFunc(wordsOfName(name), func(word string) bool { return lex.Among(word, list) })
}

// wipedBy says what a step wipes, or "". Names are those of its databases, tables or volumes.
func wipedBy(s shell.Step) (target string, names []string) {
	const database, unfitData = "the project's database", "any tables and columns that do not fit the new schema"
	switch {
	case s.Is(containerTools):
		return volumesWipedBy(s)
	case s.Is("dropdb"):
		return named("database", parseOptions(s.Args, "-h -p -U --host --port --username").operands)
	case s.Is("mysqladmin") && s.Has("drop"):
		operands := s.Operands()
		rest := operands[slices.Index(operands, "drop")+1:]
		return named("database", rest[:min(1, len(rest))])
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
		if s.Has("--accept-data-loss") {
			return unfitData, nil
		}
	case (s.Is("drizzle-kit") || s.Is(taskRunners) && s.Has("drizzle-kit")) && s.Has("push") && s.Has("--force"):
		return unfitData, nil
	case s.Is("supabase") && s.Has("db") && s.Has("reset"), s.Is(taskRunners) && s.Has(wipingTasks):
		return database, nil
	case s.Is("alembic") && s.Has("downgrade") && s.Has("base"):
		return database, nil
	case s.Has("flush reset_db") && (s.Is("manage.py django-admin") || path.Base(s.Verb()) == "manage.py"):
		return database, nil
	}
	return "", nil
}

func isFlush(word string) bool { return word == "flushall" || word == "flushdb" }

// named leaves out what is throwaway.
func named(kind string, all []string) (target string, names []string) {
	names = slices.DeleteFunc(slices.Clone(all), isThrowaway)
	if len(names) == 0 && len(all) > 0 {
		return "", nil
	}
	return strings.TrimSpace("the " + kind + " " + strings.Join(names, ", ")), names
}

func volumesWipedBy(s shell.Step) (target string, names []string) {
	o := parseOptions(s.Args, "-p --project-name --file --profile --env-file --context")
	at := slices.Index(o.operands, "volume")
	switch {
	case s.Has("down") && o.has("-v --volumes"):
		// With any other file, the project's own volumes go too.
		files := parseOptions(s.Args, "-f --file").values("-f --file")
		forTests := len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return !isThrowaway(file) })
		if !forTests && !slices.ContainsFunc(o.values("-p --project-name"), isThrowaway) {
			return "the compose project's volumes", nil
		}
	case at >= 0 && lex.Among(o.operand(at+1), "rm remove"):
		return named("volume", o.after(at+2))
	case s.Has("prune") && (at >= 0 || o.has("--volumes")):
		return unusedVolumes, nil
	}
	return "", nil
}
