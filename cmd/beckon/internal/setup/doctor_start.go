package setup

import (
	"os"
	"strings"

	"beckon/internal/start"
)

// checkStart finds now what would make `new` fail, when the owner is too far away to mend it.
func (d *doctor) checkStart() []Check {
	const name = "start"
	folders := d.cfg.Start.Folders
	if len(folders) == 0 {
		return nil
	}
	for _, folder := range folders {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return []Check{failed(name, folder+" is not a folder", "correct start.folders in "+d.paths.Config)}
		}
	}
	clients := start.Installed()
	if len(clients) == 0 {
		return []Check{failed(name, "no client that `new` can start is on PATH",
			"install Claude Code or Codex CLI, and run `beckon service install`")}
	}
	return []Check{passed(name, "`new` can start "+strings.Join(clients, " or ")+" in "+strings.Join(folders, ", "))}
}
