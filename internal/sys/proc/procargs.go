package proc

import (
	"encoding/binary"
	"strings"
)

// parseProcArgs reads macOS's kern.procargs2: the number of arguments, the program's path, padding, the
// arguments and then the environment. It is built on every system, so that its tests run there.
func parseProcArgs(raw []byte) (args []string) {
	const countLen = 4
	if len(raw) < countLen {
		return nil
	}
	_, rest, _ := strings.Cut(string(raw[countLen:]), "\x00")
	rest = strings.TrimLeft(rest, "\x00")
	for count := binary.LittleEndian.Uint32(raw); count > 0 && rest != ""; count-- {
		var arg string
		arg, rest, _ = strings.Cut(rest, "\x00")
		args = append(args, arg)
	}
	return args
}
