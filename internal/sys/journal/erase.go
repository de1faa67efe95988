package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"regexp"
)

// Reword changes the strings under some keys, given as "a|b", in every entry. A string that would grow is emptied.
// Each is overwritten where it stands and padded with blanks, so an entry that is appended meanwhile is not lost.
func Reword(path, keys string, reword func(string) string) error {
	member, err := regexp.Compile(`"(?:` + keys + `)":("(?:[^"\\\n]|\\.)*")`)
	if err != nil {
		return err
	}
	return errors.Join(rewordFile(path, member, reword), rewordFile(path+".old", member, reword))
}

func rewordFile(path string, member *regexp.Regexp, reword func(string) string) error {
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var data bytes.Buffer
	_, err = data.ReadFrom(f)
	for _, at := range member.FindAllSubmatchIndex(data.Bytes(), -1) {
		stored := data.Bytes()[at[2]:at[3]]
		var old string
		if json.Unmarshal(stored, &old) != nil || reword(old) == old {
			continue
		}
		next, _ := json.Marshal(reword(old)) // A string always can be.
		if len(next) > len(stored) {
			next = []byte(`""`)
		}
		next = append(next, bytes.Repeat([]byte(" "), len(stored)-len(next))...)
		_, unwritten := f.WriteAt(next, int64(at[2]))
		err = errors.Join(err, unwritten)
	}
	return errors.Join(err, f.Close())
}
