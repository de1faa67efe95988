package opencode

import "testing"

func TestACommandKeepsTheFolderThatItNames(t *testing.T) {
	if got := completed("bash", []byte(`{"command":"npm test","workdir":"web"}`), "", nil); got[0].Dir != "web" {
		t.Errorf("got %+v", got)
	}
}
