package orient

import (
	"slices"
	"strings"

	"beckon/detect/internal/lex"
)

// nameOf returns the words that name an option. "A SQLite file" is named by "sqlite" alone, and "local file" is not by "local".
func nameOf(option string) []string {
	words := slices.DeleteFunc(identifiers(strings.TrimSuffix(strings.ToLower(option), ".js")), func(word string) bool { return lex.Among(word, optionFiller) })
	rest := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return lex.Among(word, "file table database db server storage store backend instance cluster queue cache list local embedded managed")
	})
	if len(rest) == 1 && drivers(rest[0]) != "" {
		return rest
	}
	return words
}

// drivers returns the names under which code depends on a well-known database, or "" for any other word.
func drivers(database string) string {
	switch database {
	case "postgres", "postgresql":
		return "postgres postgresql psycopg asyncpg pg pgx pq npgsql"
	case "mysql", "mariadb":
		return "mysql mariadb mysqlclient mysqldb"
	case "mongo", "mongodb":
		return "mongo mongodb mongoose"
	case "sqlite":
		return "sqlite rusqlite"
	case "redis":
		return "redis jedis redigo"
	}
	return ""
}

// forms returns the ban, and one for each of its option's drivers.
func (b ban) forms() []ban {
	forms := []ban{b}
	for name := range strings.FieldsSeq(drivers(strings.Join(b.words, " "))) {
		if name != b.words[0] {
			forms = append(forms, ban{record: b.record, option: b.option, words: []string{name}, driver: true})
		}
	}
	return forms
}
