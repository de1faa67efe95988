// Package sqlite reads the rows of another program's SQLite database, and never writes or locks it.
//
// SQLite itself cannot do that for a database with a write-ahead log: even a read-only connection
// creates and updates files beside it, and an "immutable" one misses what is in the log.
// With no lock, a writer can get in the way, which gives an error.
// The format is described at https://sqlite.org/fileformat2.html.
package sqlite

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

const magic = "SQLite format 3\x00"

var errDamaged = errors.New("the database is damaged, or changed while it was read")

// DB is an open database. It is not safe for concurrent use.
type DB struct {
	*pager
	objects []object
}

// An object is a table, or an index of one.
type object struct {
	table   string
	isIndex bool
	root    uint32
	columns []string
}

// Row is one row of a table. One that is over 32 MiB has no values.
type Row struct {
	columns []string
	values  []value
}

type value struct {
	number int64
	data   []byte
}

func (r Row) value(column string) value {
	if i := slices.Index(r.columns, column); i >= 0 && i < len(r.values) {
		return r.values[i]
	}
	return value{}
}

// Text returns a column that holds text, or else "".
func (r Row) Text(column string) string { return string(r.value(column).data) }

// Int returns a column that holds an integer, or else 0.
func (r Row) Int(column string) int64 { return r.value(column).number }

// Is reports whether a file begins as a database does.
func Is(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	return string(head) == magic
}

// Open reads a database's schema, as of its last commit.
func Open(path string) (*DB, error) { return open(path, logIndex{}) }

// Reopen is Open for the same file, and reads only what has since been added to its log.
// It may be called after Close, and from several goroutines.
func (db *DB) Reopen() (*DB, error) { return open(db.file.Name(), db.logIndex) }

func open(path string, known logIndex) (*DB, error) {
	p, err := openPager(path, known)
	if err != nil {
		return nil, err
	}
	db := &DB{pager: p}
	schema := object{root: 1, columns: []string{"type", "name", "tbl_name", "rootpage", "sql"}}
	err = db.rows(schema, everything, func(r Row) error {
		db.objects = append(db.objects, object{
			r.Text("tbl_name"), r.Text("type") == "index", uint32(r.Int("rootpage")), columnsIn(r.Text("sql")),
		})
		return nil
	})
	if err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// columnsIn returns the first word of each item in a CREATE statement's list.
// A table's constraints come after its columns.
func columnsIn(sql string) (columns []string) {
	depth, start := 0, 0
	for i, c := range sql {
		if depth == 1 && (c == ',' || c == ')') {
			if words := strings.Fields(sql[start:i]); len(words) > 0 {
				columns = append(columns, strings.Trim(words[0], "`\"[]"))
			}
			start = i + 1
		}
		switch c {
		case '(':
			depth++
			if depth == 1 {
				start = i + 1
			}
		case ')':
			depth--
		}
	}
	return columns
}

func (db *DB) table(name string) (object, error) {
	i := slices.IndexFunc(db.objects, func(o object) bool { return o.table == name && !o.isIndex })
	if i < 0 {
		return object{}, fmt.Errorf("the database has no table %q", name)
	}
	return db.objects[i], nil
}

// Has reports whether there is such a table.
func (db *DB) Has(table string) bool {
	_, err := db.table(table)
	return err == nil
}

// Each calls visit for every row of a table, until it returns an error.
func (db *DB) Each(table string, visit func(Row) error) error {
	t, err := db.table(table)
	if err != nil {
		return err
	}
	return db.rows(t, everything, visit)
}

// Where is Each for the rows whose column holds this text. It needs a plain, ascending index
// that begins with that column, and gives them in its order.
func (db *DB) Where(table, column, text string, visit func(Row) error) error {
	return db.where(table, []string{column}, text, visit)
}

// WhereSorted is Where in the order of another column, which must come second in the index.
func (db *DB) WhereSorted(table, column, text, order string, visit func(Row) error) error {
	return db.where(table, []string{column, order}, text, visit)
}

func (db *DB) where(table string, leading []string, text string, visit func(Row) error) error {
	t, err := db.table(table)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(db.objects, func(o object) bool {
		return o.table == table && o.isIndex && slices.Equal(o.columns[:min(len(leading), len(o.columns))], leading)
	})
	if i < 0 {
		return fmt.Errorf("the database has no index of %s by %s", table, strings.Join(leading, " and "))
	}
	return db.rows(db.objects[i], withText(text), func(entry Row) error {
		return db.rows(t, withRowID(entry.values[len(entry.values)-1].number), visit)
	})
}
