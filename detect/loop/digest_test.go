package loop

import "testing"

func TestANameInATemporaryFolderIsNoise(t *testing.T) {
	const onMac = "/var/folders/zz/zyxvpxvq6csfxvn_n0000000000000/T/"
	for folder, isNoise := range map[string]bool{"/tmp/": true, onMac: true, "/private" + onMac: true, "src/T/": false} {
		first, second := withoutNoise("open "+folder+"tmpqwzx/a"), withoutNoise("open "+folder+"tmpjkvb/a")
		if (first == second) != isNoise {
			t.Errorf("%q and %q", first, second)
		}
	}
}
