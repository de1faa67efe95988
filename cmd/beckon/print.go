package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"beckon/internal/console"
	"beckon/internal/redact"
	"beckon/internal/text"
)

func printJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func printError(w io.Writer, err error) {
	fmt.Fprintln(w, console.PaintFor(w).Bad("beckon:"), strings.TrimSpace(text.Clean(redact.Mask(err.Error()))))
}
