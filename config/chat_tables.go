package config

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// looseTable is a table whose keys are not known when beckon is compiled. They are in lower case.
type looseTable map[string]value

// UnmarshalTOML implements toml.Unmarshaler. It adds to what the table has.
func (t *looseTable) UnmarshalTOML(raw any) error {
	fields, isTable := raw.(map[string]any)
	if !isTable {
		return errors.New("not a table")
	}
	for key, field := range fields {
		var v value
		if err := v.UnmarshalTOML(field); err != nil {
			return err
		}
		(*t)[strings.ToLower(key)] = v
	}
	return nil
}

// looseTables returns what is at the top of the file and is not config's own, by its name in lower case.
// What is no table is nil.
func looseTables(meta *toml.MetaData, root toml.Primitive) map[string]looseTable {
	var top map[string]toml.Primitive
	_ = meta.PrimitiveDecode(root, &top) // The top of a file is always a table.
	tables := map[string]looseTable{}
	for written, content := range top {
		name := strings.ToLower(written)
		if slices.Contains(ownKeys, name) {
			continue
		}
		table := looseTable{}
		maps.Copy(table, tables[name]) // The name may also be there in other letter case.
		if meta.PrimitiveDecode(content, &table) != nil {
			table = nil
		}
		tables[name] = table
	}
	return tables
}

// chatTablesFor returns the registered tables, or if there are none, those of the file that look like a chat's.
func chatTablesFor(loose map[string]looseTable) (tables []ChatTable) {
	if registered != nil {
		return registered
	}
	for _, name := range slices.Sorted(maps.Keys(loose)) {
		values := loose[name]
		table := ChatTable{Name: name, Tokens: values.tokenKeys(), ReadOwner: readAnyOwner, OwnerForm: "an id"}
		isEmpty := values != nil && len(values) == 0
		hasChatKey := len(table.Tokens) > 0 || values["owner"].set || values["api_url"].set
		if isEmpty || hasChatKey {
			tables = append(tables, table)
		}
	}
	return tables
}

func (t looseTable) tokenKeys() (tokens []TokenKey) {
	for _, key := range slices.Sorted(maps.Keys(t)) {
		token := TokenKey{Key: strings.TrimSuffix(strings.TrimSuffix(key, "_env"), "_file")}
		if strings.HasSuffix(token.Key, "token") && !slices.Contains(tokens, token) {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

func readAnyOwner(typed string) (id string, ok bool) {
	if typed == "0" {
		return "", true
	}
	return typed, true
}

func (c *checker) chats(tables []ChatTable, loose map[string]looseTable, dir string) (chats []Chat) {
	for _, table := range tables {
		values, isGiven := loose[table.Name]
		if isGiven && values == nil {
			c.fail("%[1]s must be one table; write [%[1]s] on a line of its own, above its keys", table.Name)
		}
		chats = append(chats, c.chat(table, values, dir))
	}
	return chats
}
