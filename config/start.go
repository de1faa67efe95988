package config

import (
	"path/filepath"
	"slices"
	"strings"

	"beckon/internal/sys/text"
)

// Start says where the owner may start a session from the DM.
type Start struct {
	// Folders are absolute and clean, and none is there twice. They need not exist. There are none by default.
	Folders []string
}

type startTable struct{ Folders value }

const separateFolders = `a list with each folder in its own quotes, as in ["~/src/shop", "/srv/api"]`

func (c *checker) start(t startTable, into *Start) {
	if t.Folders.set && !t.Folders.quoted {
		c.fail("start.folders must be %s", separateFolders)
		return
	}
	for _, typed := range t.Folders.items {
		folder := filepath.Clean(expandHome(typed))
		if mistake := folderMistake(folder); mistake != "" {
			c.fail("start.folders has %q, which %s", text.Clip(typed, 60), mistake)
		} else if !slices.Contains(into.Folders, folder) {
			into.Folders = append(into.Folders, folder)
		}
	}
}

// folderMistake returns "" for a good folder.
func folderMistake(folder string) string {
	startsAnother := func(joint string) bool {
		return strings.Contains(folder, joint+"/") || strings.Contains(folder, joint+"~/")
	}
	switch {
	case !filepath.IsAbs(folder):
		return `is not a whole path; start it with / or ~/, as in "~/src/shop"`
	case slices.ContainsFunc([]string{",", ";", ":", " ", "\n"}, startsAnother):
		return "is several folders in one; it must be " + separateFolders
	case strings.Contains(folder, "*"):
		return "is a pattern; name each folder"
	}
	return ""
}
