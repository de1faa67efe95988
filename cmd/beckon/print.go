package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"beckon/internal/sys/console"
	"beckon/internal/sys/redact"
)

func printJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printAs prints a command's result as JSON, or else as inWords does.
func printAs[T any](w io.Writer, asJSON bool, result T, inWords func(io.Writer, T) error) error {
	if asJSON {
		return printJSON(w, result)
	}
	return inWords(w, result)
}

func printError(w io.Writer, err error) {
	fmt.Fprintln(w, console.PaintFor(w).Bad("beckon:"), strings.TrimSpace(redact.Clean(err.Error())))
}
