package config

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"beckon/internal/sys/userfile"
)

// Setting is one key and its value.
type Setting struct{ Key, Value string }

// Save writes settings into a table of the file, and leaves the user's other lines as they are.
func Save(path, table string, settings ...Setting) error {
	source, err := read(path)
	if err != nil {
		return err
	}
	for _, s := range slices.Backward(settings) { // Each new key goes first.
		literal := s.Value
		if _, notNumber := strconv.ParseInt(s.Value, 10, 64); notNumber != nil {
			literal = strconv.Quote(s.Value)
		}
		source = setKey(source, table, s.Key, literal)
	}
	// The edit works on lines, so the parser has the last word on what it did.
	if _, err := parse(path, source); err != nil {
		return fmt.Errorf("beckon could not add to [%s] as the file is laid out; write it as a plain table: %w",
			table, err)
	}
	if _, err := MakePrivate(path); err != nil {
		return err
	}
	return userfile.Write(path, []byte(source))
}

// setKey sets key in table, adding either if it is missing.
func setKey(source, table, key, literal string) string {
	newline := "\n"
	if strings.Contains(source, "\r\n") {
		newline = "\r\n"
	}
	header := regexp.MustCompile(`(?im)^\x{feff}?[ \t]*\[[ \t]*` + table + `[ \t]*\][^\r\n]*`).FindStringIndex(source)
	if header == nil {
		if source != "" {
			source = strings.TrimRight(source, "\r\n") + newline + newline
		}
		return source + "[" + table + "]" + newline + key + " = " + literal + newline
	}
	start, body := header[1], source[header[1]:]
	if next := regexp.MustCompile(`(?m)^[ \t]*\[`).FindStringIndex(body); next != nil {
		body = body[:next[0]]
	}
	old := regexp.MustCompile(`(?im)^[ \t]*` + key + `[ \t]*=[ \t]*("[^"\n]*"|'[^'\n]*'|[^\s#]+)`).
		FindStringSubmatchIndex(body)
	if old != nil {
		return source[:start+old[2]] + literal + source[start+old[3]:]
	}
	return source[:start] + newline + key + " = " + literal + source[start:]
}

// MakePrivate closes the file to other users, if it exists, and reports whether it was open to them.
func MakePrivate(path string) (wasOpen bool, err error) {
	info, err := os.Stat(path)
	if os.IsNotExist(err) {
		return false, nil
	}
	if err != nil || info.Mode().Perm()&0o077 == 0 {
		return false, err
	}
	return true, os.Chmod(path, info.Mode().Perm()&0o700)
}
