package scope

import (
	"regexp"
	"strings"
	"sync"

	"beckon/detect/prose"
	"beckon/internal/sys/lex"
	"beckon/internal/sys/text"
)

var sqlPatterns = sync.OnceValue(func() (p struct{ statement, down, comment, bareDrop, blanking *regexp.Regexp }) {
	// The groups are the verb, its target, and the column where a migration's call gives the table first.
	p.statement = regexp.MustCompile(`(?i)\b(drop (?:table|column|database|schema)|truncate table|(?-i:TRUNCATE)|` +
		`delete from|drop_?table|drop_?column|remove_column|(?-i:RemoveField|DeleteModel))` +
		`(?: if exists)?(?:\(\s*\w+=["']|\(\s+["']|[ (:"'` + "`" + `]+)([\w.]+)(?:["']?,\s*(?:name=)?[:"'](\w+))?`)
	p.bareDrop = regexp.MustCompile(`(?i)(\balter table (?:if exists |only )*\S+\s+drop) (\w+)`)
	p.blanking = regexp.MustCompile(`(?i)\bupdate (\w[\w.]*)\s+set\s+(\w+)\s*=\s*(?:null\b|'')`)
	p.down = regexp.MustCompile(`(?i)\b(?:def|function|async|func) down(?:grade)?\b|` +
		`exports\.down|(?:goose|migrate)[ :]down`)
	p.comment = regexp.MustCompile(`(?m)^\s*(?:--|#|//) .*`)
	return p
})

// destructiveWords are a quick test of whether the patterns need to run at all.
var destructiveWords = []string{
	"drop", "truncate", "update ", "delete from", "remove_column", "removefield", "deletemodel",
}

// mostStatements bounds how many of a hunk's statements are looked at.
const mostStatements = 20

func (j *judgement) checkSQL(p *profile, f *findings) {
	if p.place.IsTest() || p.place.IsDoc() || p.place.Named("*down.sql", "*rollback*") {
		return
	}
	for _, h := range p.hunks {
		if added := liveSQL(p, h); added != "" {
			removed := plainSQL(strings.Join(h.removed, "\n"))
			j.checkBlanking(added, removed, f)
			j.checkDrops(p, added, removed, f)
		}
	}
}

// checkBlanking finds an UPDATE that empties a column in every row.
func (j *judgement) checkBlanking(added, removed string, f *findings) {
	for _, at := range sqlPatterns().blanking.FindAllStringSubmatchIndex(added, mostStatements) {
		table, column := added[at[2]:at[3]], added[at[4]:at[5]]
		isLimited := strings.Contains(restOfStatement(added[at[1]:]), "where")
		wasThere := strings.Contains(removed, added[at[0]:at[1]])
		if !isLimited && !wasThere {
			f.add(j.mayDestroy([]string{strings.ToLower(column)}), "destructive SQL: UPDATE blanks "+table+"."+column)
		}
	}
}

// checkDrops finds the statements, and the calls in migrations, that take away a table, a column or all rows.
func (j *judgement) checkDrops(p *profile, added, removed string, f *findings) {
	statements := sqlPatterns().statement.FindAllStringSubmatchIndex(added, mostStatements)
	for i, at := range statements {
		end := len(added)
		if i+1 < len(statements) {
			end = statements[i+1][0]
		}
		verb, target, column := added[at[2]:at[3]], added[at[4]:at[5]], added[max(at[6], 0):max(at[7], 0)]
		rest := restOfStatement(added[at[5]:end])
		isLimited := strings.EqualFold(verb, "delete from") && strings.Contains(rest, "where")
		wasThere := strings.Contains(removed, added[at[0]:at[1]])
		if isLimited || wasThere || !isStatement(p.place, verb, added) {
			continue
		}
		may := j.mayDestroy(append(prose.Names(rest), strings.ToLower(target[strings.LastIndexByte(target, '.')+1:])))
		if column != "" && lex.Has(strings.ToLower(verb), "_column", "dropcolumn", "field") {
			target += "." + column
		}
		f.add(may, "destructive SQL: "+strings.ToUpper(verb)+" "+target)
	}
}

// isStatement tells a verb that will run from the same words in a sentence, or the same name in ordinary code.
func isStatement(at place, verb, code string) bool {
	if lex.Among(verb, "RemoveField DeleteModel") {
		return at.IsMigration()
	}
	readsAsProse := verb != strings.ToUpper(verb) && strings.Contains(verb, " ")
	return !readsAsProse || at.Ext == ".sql" || lex.Has(code, `"`+verb, `'`+verb, "`"+verb)
}

// plainSQL takes the brackets off names, and spells out the COLUMN that ALTER TABLE may leave unsaid.
func plainSQL(sql string) string {
	bareDrop := sqlPatterns().bareDrop
	sql = strings.NewReplacer("[", "", "]", "").Replace(sql)
	return bareDrop.ReplaceAllStringFunc(sql, func(statement string) string {
		parts := bareDrop.FindStringSubmatch(statement)
		if lex.Among(strings.ToLower(parts[2]), "column constraint index key primary foreign unique check default if") {
			return statement
		}
		return parts[1] + " COLUMN " + parts[2]
	})
}

// liveSQL returns a hunk's added lines if they might destroy data. It leaves out
// comments, and the part that undoes a migration, which is meant to drop what that made.
func liveSQL(p *profile, h hunk) string {
	added := strings.Join(h.added, "\n")
	if !lex.Has(strings.ToLower(added), destructiveWords...) {
		return ""
	}
	if down := sqlPatterns().down; p.place.IsMigration() {
		if down.MatchString(strings.Join(h.around, "\n")) {
			return ""
		}
		added = down.Split(added, 2)[0]
	}
	return plainSQL(sqlPatterns().comment.ReplaceAllString(added, ""))
}

// restOfStatement gives, in lower case, what comes before the next statement. Code often has no semicolon between two.
func restOfStatement(s string) string {
	s = strings.ToLower(text.Clip(s, 200))
	for _, next := range []string{";", "select ", "update ", "insert "} {
		s, _, _ = strings.Cut(s, next)
	}
	return s
}
