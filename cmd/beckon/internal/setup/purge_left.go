package setup

import (
	"bytes"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"beckon/bridge/agent/install"
	"beckon/bridge/chat"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/state"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/journal"
	"beckon/internal/turn"
)

// findLeftovers names what is beckon's but stays, since it is in files that a project or a client owns.
// It must run before the state goes, which says where to look.
func (p *purge) findLeftovers() {
	projects := p.knownFolders()
	for _, path := range p.sectionFiles(projects) {
		p.notes = append(p.notes,
			fmt.Sprintf("beckon's section in %s stays; delete the lines from %s to %s.", path, blockStart, blockEnd))
	}
	p.notes = append(p.notes, clientLeftovers(projects)...)

	cfg, _ := config.Load(p.paths.Config) // What can be read of it is enough.
	p.notes = append(p.notes, remoteLeftovers(cfg)...)
}

// remoteLeftovers names what stays on servers. Another machine or home may still use it.
func remoteLeftovers(cfg config.Config) (lines []string) {
	stays := func(what, how string) { lines = append(lines, what+"; when you are done with that, "+how+".") }
	for _, p := range chat.Platforms() {
		if cfg.Chat(p.Table).IsPaired() {
			stays(p.Stays, p.Removal)
		}
	}
	if cfg.IsHub() {
		stays("The stream BECKON stays on the NATS server", "run `nats stream rm BECKON`")
	}
	if cfg.IsSpoke() {
		stays("The hub keeps this machine's cards", "run `beckon relay forget "+cfg.Relay.Name+"` there")
	}
	return lines
}

// knownFolders returns the working folder and all that the state names, each with its repository's root.
func (p *purge) knownFolders() []string {
	stateDir := p.paths.State
	dirs := append(turn.StartedRoots(stateDir), ".")
	for _, path := range madeSections(stateDir) {
		dirs = append(dirs, filepath.Dir(path))
	}
	for _, t := range targets() {
		for _, path := range t.Recorded(stateDir) {
			if project, isProjects := strings.CutSuffix(path, filepath.FromSlash(t.ProjectSettings)); isProjects {
				dirs = append(dirs, project)
			}
		}
	}
	for write := range journal.Newest[turn.Write](state.Dir(stateDir).Writes()) {
		dirs = append(dirs, write.Dir)
	}
	if exists(state.Dir(stateDir).Cards()) { // Asking would create it.
		_ = cards.Open(stateDir).View(func(tx *cards.Tx) error { // A damaged store must not stop its own removal.
			for _, session := range tx.Sessions() {
				dirs = append(dirs, session.Origin.Dir)
			}
			for _, card := range append(tx.OpenCards(), tx.LatestClosed(math.MaxInt)...) {
				dirs = append(dirs, card.Origin.Dir)
			}
			return nil
		})
	}
	for _, dir := range distinct(dirs) {
		dirs = append(dirs, gitdir.Root(dir))
	}
	return distinct(dirs)
}

// sectionFiles returns the files that hold what `beckon init` wrote. The section
// may have come with a clone, or from a beckon that kept no record, so it also searches.
func (p *purge) sectionFiles(projects []string) (found []string) {
	candidates := madeSections(p.paths.State)
	patterns := []string{"*.md", "*.txt", ".*rules", ".*hints", ".*/*.md", ".*/rules/*", "docs/*.md"}
	for _, dir := range append(clientFolders(), projects...) {
		for _, pattern := range patterns {
			names, _ := fs.Glob(os.DirFS(dir), pattern) // The folder's own path is no pattern.
			for _, name := range names {
				candidates = append(candidates, filepath.Join(dir, name))
			}
		}
	}
	for _, path := range distinct(candidates) {
		for line := range bytes.Lines(install.ReadRegular(path, install.MaxSettings)) {
			if string(bytes.TrimSpace(line)) == blockStart {
				found = append(found, path)
				break
			}
		}
	}
	return found
}
