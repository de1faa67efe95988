package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// maxMessage leaves room for the largest card, however it is escaped.
const maxMessage = 2 << 20

// messages reads the lines that are JSON-RPC messages, and answers each other line with an error.
// The SDK would end the server at the first, and no client starts it again.
type messages struct {
	lines *bufio.Reader
	// out must take whole lines from several goroutines, as a file does.
	out  io.Writer
	next []byte
}

func newMessages(in io.Reader, out io.Writer) *messages {
	return &messages{lines: bufio.NewReaderSize(in, maxMessage), out: out}
}

func (m *messages) Read(p []byte) (int, error) {
	for len(m.next) == 0 {
		line, err := m.lines.ReadSlice('\n')
		tooLong := errors.Is(err, bufio.ErrBufferFull)
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = m.lines.ReadSlice('\n')
		}
		line = bytes.Trim(line, "\ufeff \t\r\n")
		switch {
		case tooLong:
			m.refuse(jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is over the limit of %d MiB", maxMessage>>20))
		case len(line) == 0:
		case !json.Valid(line):
			m.refuse(jsonrpc.CodeParseError, "the line is not JSON")
		case !isMessage(line):
			m.refuse(jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC 2.0 message")
		default:
			m.next = append(bytes.Clone(line), '\n')
		}
		if err != nil && len(m.next) == 0 {
			return 0, err
		}
	}
	n := copy(p, m.next)
	m.next = m.next[n:]
	return n, nil
}

func isMessage(line []byte) bool {
	_, err := jsonrpc.DecodeMessage(line)
	return err == nil && line[0] == '{'
}

func (m *messages) refuse(code int, why string) {
	fmt.Fprintf(m.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, why)
}
