package web

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"beckon/config"
	"beckon/internal/userfile"
)

// A keyKind says what a secret is good for, and for how long.
type keyKind string

const (
	linkKey   keyKind = "link"
	cookieKey keyKind = "cookie"

	linkLife   = 10 * time.Minute
	cookieLife = 7 * 24 * time.Hour
)

// A keyring is a folder with a file for each secret, named by its digest. So `open` and `serve`
// need no lock: of two requests with one link, only one can remove its file.
type keyring string

const keyVersion = 1

type key struct {
	Version int       `json:"version"`
	Expires time.Time `json:"expires"`
}

func keyringIn(stateDir string) keyring { return keyring(filepath.Join(stateDir, "page")) }

// NewLink returns a link that signs one browser in, once, within ten minutes.
func NewLink(stateDir string, cfg config.Web) (string, error) {
	secret, err := keyringIn(stateDir).issue(linkKey, linkLife)
	if err != nil {
		return "", err
	}
	return originsOf(cfg)[0] + signInPath + "?" + signInParameter + "=" + secret, nil
}

// SignOutAll voids every cookie and every link.
func SignOutAll(stateDir string) error { return os.RemoveAll(string(keyringIn(stateDir))) }

func (k keyring) issue(kind keyKind, life time.Duration) (string, error) {
	k.sweep()
	secret := rand.Text()
	data, err := json.Marshal(key{Version: keyVersion, Expires: time.Now().Add(life)})
	if err == nil {
		err = userfile.Write(k.path(kind, secret), data)
	}
	if err != nil {
		return "", fmt.Errorf("store the sign-in: %w", err)
	}
	return secret, nil
}

func (k keyring) holds(kind keyKind, secret string) bool {
	stored := readKey(k.path(kind, secret))
	return stored.Version == keyVersion && time.Now().Before(stored.Expires)
}

// spend voids a secret, and reports whether it was good until now.
func (k keyring) spend(kind keyKind, secret string) bool {
	return k.holds(kind, secret) && os.Remove(k.path(kind, secret)) == nil
}

func (k keyring) sweep() {
	entries, _ := os.ReadDir(string(k)) // There may be no key yet.
	for _, entry := range entries {
		path := filepath.Join(string(k), entry.Name())
		if stored := readKey(path); stored.Version == keyVersion && time.Now().After(stored.Expires) {
			_ = os.Remove(path) // It opens nothing if it stays.
		}
	}
}

// readKey returns the zero key, which opens nothing, for a file that is missing or damaged.
func readKey(path string) (stored key) {
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &stored) != nil {
		return key{}
	}
	return stored
}

func (k keyring) path(kind keyKind, secret string) string {
	return filepath.Join(string(k), string(kind)+"-"+digest(secret))
}

func digest(s string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s))) }
