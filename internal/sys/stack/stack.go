// Package stack takes the stack that a hook needs in one step, while there is nothing on it to move. Left to double
// under deep calls, it has the runtime page in the tables of each function on it, all over a large binary.
// It imports nothing, so Go initialises it before the libraries, whose own initialisers make such calls.
package stack

//nolint:gochecknoinits // See the package's comment.
func init() { grow(0) }

//go:noinline
func grow(i int) byte {
	var room [24 << 10]byte
	return room[i]
}
