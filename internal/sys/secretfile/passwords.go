package secretfile

import (
	"os"
	"path/filepath"

	"beckon/internal/sys/redact"
)

// Passwords returns those in the files for secrets that lie directly in some folders.
func Passwords(dirs ...string) (found []string) {
	const mostEntries, most = 2000, 200
	for _, dir := range dirs {
		folder, err := os.Open(dir)
		if err != nil {
			continue
		}
		names, _ := folder.Readdirnames(mostEntries) // What could be listed will do.
		_ = folder.Close()
		for _, name := range names {
			if len(found) < most && redact.IsSecretFile(name, "") {
				found = append(found, redact.Passwords(read(filepath.Join(dir, name)))...)
			}
		}
	}
	return found[:min(len(found), most)]
}
