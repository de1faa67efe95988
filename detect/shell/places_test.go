package shell_test

import (
	"testing"

	"beckon/detect"
	"beckon/detect/shell"
)

func TestTheLastActionsPlace(t *testing.T) {
	for line, want := range map[string]string{
		"(cd /tmp/x && ls); git commit":       "/shop",
		"cd web; cd ../api && timeout 9 make": "/shop/api",
		"d=web; cd $d && npm test":            "/shop/web",
		"git -C ../lib commit -C HEAD":        "/lib",
		"sh -c 'cd web'; npm --prefix a test": "/shop/a",
		"cd web && grep -C 3 x":               "/shop/web",
		"cd $WHERE && make":                   shell.Unknown,
	} {
		places := shell.Describe(detect.Event{Tool: detect.Shell, Input: line}).Places("/shop")
		if got := places[len(places)-1].WorkDir; got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
