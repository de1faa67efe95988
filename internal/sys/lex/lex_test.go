package lex

import (
	"slices"
	"strings"
	"testing"
)

func FuzzAmong(f *testing.F) {
	for _, word := range []string{"", "go", "g", "o", "cargo", "gopher", "cargo go", "go "} {
		f.Add(word, "cargo go gopher")
	}
	f.Fuzz(func(t *testing.T, word, list string) {
		if want := word != "" && slices.Contains(strings.Split(list, " "), word); Among(word, list) != want {
			t.Errorf("%q in %q: want %v", word, list, want)
		}
	})
}
