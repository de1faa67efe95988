package setup

import (
	"os"
	"path/filepath"
	"testing"

	"beckon/internal/test/testkit"
)

func TestTheDoctorFindsWhatWouldKeepASessionFromStarting(t *testing.T) {
	programs, shop := t.TempDir(), filepath.Join(t.TempDir(), "shop")
	t.Setenv("PATH", programs)
	var d doctor
	want := func(ok bool, detail string) {
		t.Helper()
		check := d.checkStart()[0]
		if check.OK != ok {
			t.Errorf("got %+v", check)
		}
		testkit.Contains(t, check.Detail, detail)
	}
	d.cfg.Start.Folders = []string{shop}
	want(false, "shop is not a folder")
	testkit.Check(t, os.Mkdir(shop, 0o700))
	want(false, "no client")
	testkit.Check(t, os.WriteFile(filepath.Join(programs, "codex"), []byte("#!/bin/sh\n"), 0o700))
	want(true, "can start codex")
}
