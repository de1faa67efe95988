package cards

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyAHookFollowsALinkIntoAPausedFolder(t *testing.T) {
	shop, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(shop, link); err != nil {
		t.Skip(err)
	}
	var p Pauses
	p.Add(link)
	if !p.CoversPath(shop) || !p.CoversPath(filepath.Join(link, "gone")) || p.CoversPath(filepath.Dir(link)) {
		t.Errorf("a hook misjudges %+v", p)
	}
	if !p.Covers(filepath.Join(p.Folders[0], "api")) || p.Covers(link) {
		t.Errorf("the service misjudges %+v, or has looked at the disk", p)
	}
	if err := p.Remove(filepath.Join(link, "api")); err != nil || len(p.Folders) > 0 {
		t.Errorf("it is still %+v: %v", p, err)
	}
}
