package loop

import "testing"

func TestANameInATemporaryFolderIsNoise(t *testing.T) {
	const onMac = "/var/folders/zz/zyxvpxvq6csfxvn_n0000000000000/T/"
	folders := map[string]bool{"/tmp/": true, onMac: true, "/private" + onMac: true, "src/T/": false}
	for folder, isNoise := range folders {
		first, second := withoutNoise("open "+folder+"tmpqwzx/a"), withoutNoise("open "+folder+"tmpjkvb/a")
		if (first == second) != isNoise {
			t.Errorf("%q and %q", first, second)
		}
	}
}
