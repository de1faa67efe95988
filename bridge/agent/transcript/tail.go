package transcript

import (
	"bytes"
	"io"
	"os"
	"slices"
)

// Head returns up to size bytes from the start of a running session's file, or nil if there is no such file.
func Head(path string, size int64) []byte { return part(path, size, false) }

// Last returns the newest row of a running session's file that holds the text and is wanted.
// Rows can be long, so it looks further back only if it must.
func Last[Row any](path, text string, wanted func(Row) bool) (row Row, found bool) {
	for _, size := range []int64{32 << 10, 2 << 20} {
		for _, line := range slices.Backward(bytes.Split(part(path, size, true), []byte("\n"))) {
			if !bytes.Contains(line, []byte(text)) {
				continue
			}
			if candidate, ok := Decode[Row](line); ok && wanted(candidate) {
				return candidate, true
			}
		}
	}
	return row, false
}

func part(path string, size int64, fromEnd bool) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	data, offset := make([]byte, min(size, info.Size())), int64(0)
	if fromEnd {
		offset = info.Size() - int64(len(data))
	}
	n, _ := io.ReadFull(io.NewSectionReader(f, offset, size), data) // Whatever was read will do.
	return data[:n]
}
