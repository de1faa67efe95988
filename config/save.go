package config

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"beckon/internal/userfile"
)

// SaveTelegram writes a pairing into the file and leaves the user's other lines
// as they are. An empty token or apiURL leaves that setting alone.
func SaveTelegram(path, token string, owner int64, apiURL string) error {
	source, err := read(path)
	if err != nil {
		return err
	}
	if apiURL != "" {
		source = setKey(source, "telegram", "api_url", strconv.Quote(apiURL))
	}
	source = setKey(source, "telegram", "owner", strconv.FormatInt(owner, 10))
	if token != "" {
		source = setKey(source, "telegram", "token", strconv.Quote(token))
	}
	// The edit works on lines, so the parser has the last word on what it did.
	if cfg, err := parse(path, source); err != nil || cfg.Telegram.Owner != owner {
		return fmt.Errorf("%s is laid out in a way that beckon cannot edit; give it a [telegram] table with your token and owner = %d", path, owner)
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
	if old := regexp.MustCompile(`(?im)^[ \t]*` + key + `[ \t]*=[ \t]*("[^"\n]*"|'[^'\n]*'|[^\s#]+)`).FindStringSubmatchIndex(body); old != nil {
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
