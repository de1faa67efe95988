package gitdir

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAPathTakesTheSpellingOfItsFolders(t *testing.T) {
	onAMac := func(typed string) (string, bool) {
		for _, folder := range []string{"/Users", "/Users/me/Code/Shop"} {
			if strings.EqualFold(filepath.ToSlash(typed), folder) {
				return filepath.FromSlash(folder), true
			}
		}
		return "", false
	}
	for typed, want := range map[string]string{
		"/users/ME/code/shop":           "/Users/me/Code/Shop",
		"/users/me/code/shop/Readme.md": "/Users/me/Code/Shop/Readme.md",
		"/users/other/Closed":           "/Users/other/Closed",
		"/Elsewhere/a":                  "/Elsewhere/a",
	} {
		if got := filepath.ToSlash(respell(filepath.FromSlash(typed), onAMac)); got != want {
			t.Errorf("%s became %s", typed, got)
		}
	}
}
