package subpath

import "testing"

func TestWhatLiesInAFolder(t *testing.T) {
	for _, c := range []struct {
		folder, path string
		inside       bool
	}{
		{"/src/shop", "/src/shop", true},
		{"/src/shop/", "/src/shop/db/..a", true},
		{"/src/shop", "/src/shop-api", false},
		{"/src/shop", "/src/shop/../blog", false},
		{"/src/shop", "db", false},
		{"", "db", false},
	} {
		if Is(c.folder, c.path) != c.inside {
			t.Errorf("%q in %q: want %v", c.path, c.folder, c.inside)
		}
	}
}
