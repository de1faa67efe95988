package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"beckon/bridge/agent/install"
	"beckon/internal/sys/userfile"
)

const (
	blockStart = "<!-- beckon:start -->"
	blockEnd   = "<!-- beckon:end -->"
)

// Protocol tells an agent that has no hooks what to run in their place.
var Protocol = strings.ReplaceAll(blockStart+`
## beckon

Skip this section if your context has a message that starts with "[beckon]": hooks then do all of it.

1. Before you change anything for a request, pass the user's exact words to ´beckon start --prompt -´ on standard input.
   If they only agree to a plan, add that plan. Run it once for each request.
2. After a batch of edits, run ´beckon check´.
3. Before you finish, run ´beckon report´, and put its first line in your reply as it is.
   - Exit 2 is risky drift, and exit 1 is unrelated change. Undo only your own change, or say why the task needs it.
   - Exit 3 means that something was not checked. Say so; it is not a pass.

To ask the user, who may be away, when a wrong guess would be costly and you cannot find out yourself:

´´´sh
beckon ask "One-line question" --option 'a|Label|What it leads to' `+
	`--option 'b|Label|What it leads to' --default a --deadline 10m --wait
´´´

It prints the answer. If your shell cannot wait that long, leave out ´--wait´ and look later with ´beckon show ID´.
`+blockEnd, "´", "`")

// WriteProtocol puts the Protocol into a file of instructions, in place of any earlier one,
// and leaves the rest as it is.
func WriteProtocol(path string) (changed bool, err error) {
	data, err := userfile.Read(path, install.MaxSettings)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err != nil && !isNew {
		return false, err
	}
	old, newline := string(data), "\n"
	if !utf8.ValidString(old) || strings.Contains(old, "\x00") {
		return false, fmt.Errorf("%s is not UTF-8 text; save it as that, and try again", path)
	}
	if strings.Contains(old, "\r") {
		newline = "\r\n"
	}
	before, rest, started := strings.Cut(old, blockStart)
	_, after, ended := strings.Cut(rest, blockEnd)
	switch {
	case started != ended || strings.Contains(before, blockEnd) || strings.Count(old, blockStart) > 1:
		return false, fmt.Errorf("%s should have %s and then %s, once each, or neither; mend that, and try again",
			path, blockStart, blockEnd)
	case !started:
		for after = newline; before != "" && before != "\ufeff" && !strings.HasSuffix(before, newline+newline); {
			before += newline
		}
	}
	content := before + strings.ReplaceAll(Protocol, "\n", newline) + after
	if content == old {
		return false, nil
	}
	err = userfile.Write(path, []byte(content))
	if err == nil && isNew {
		err = os.Chmod(path, 0o644) // It is part of the project.
	}
	return true, err
}
