package web

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"beckon/config"
	"beckon/internal/state"
)

// A keyKind says what a secret is good for, and for how long.
type keyKind string

// The kind "cookie" must not be used again. Browsers were given those with no proof, so any of them may have leaked.
const (
	linkKey keyKind = "link"
	// browserKey is a cookie that needs its proof, and scriptKey is one that works alone.
	browserKey keyKind = "browser"
	scriptKey  keyKind = "script"

	linkLife   = 10 * time.Minute
	cookieLife = 7 * 24 * time.Hour
)

// A keyring is a folder with a file for each secret, named by its digest. So `open` and `serve`
// need no lock: of two requests with one link, only one can remove its file.
type keyring state.Dir

const keyVersion = 1

type key struct {
	state.Format
	Expires time.Time `json:"expires"`
	// Proof is the digest of a browser's second secret.
	Proof string `json:"proof,omitempty"`
}

func (k key) isGood() bool { return k.Version == keyVersion && time.Now().Before(k.Expires) }

func keyringIn(stateDir string) keyring { return keyring(stateDir) }

func (k keyring) folder() string { return state.Dir(k).PageKeys() }

// NewLink returns a link that signs one browser in, once, within ten minutes.
func NewLink(stateDir string, cfg config.Web) (string, error) {
	secret, err := keyringIn(stateDir).issue(linkKey, linkLife, "")
	if err != nil {
		return "", err
	}
	return originsOf(cfg)[0] + signInPath + "?" + signInParameter + "=" + secret, nil
}

// SignOutAll voids every cookie and every link.
func SignOutAll(stateDir string) error { return os.RemoveAll(keyringIn(stateDir).folder()) }

// issue returns a new secret. Only a browserKey has a proof.
func (k keyring) issue(kind keyKind, life time.Duration, proof string) (string, error) {
	k.sweep()
	secret := rand.Text()
	stored := key{Expires: time.Now().Add(life)}
	if proof != "" {
		stored.Proof = digest(proof)
	}
	if err := state.Save(k.path(kind, secret), keyVersion, &stored); err != nil {
		return "", fmt.Errorf("store the sign-in: %w", err)
	}
	return secret, nil
}

func (k keyring) holds(kind keyKind, secret string) bool {
	return readKey(k.path(kind, secret)).isGood()
}

// proves reports whether a browser's cookie is good, and was issued with this proof.
func (k keyring) proves(cookie, proof string) bool {
	stored := readKey(k.path(browserKey, cookie))
	return stored.isGood() && stored.Proof == digest(proof) // The time that digests take to compare gives nothing away.
}

// spend voids a secret, and reports whether it was good until now.
func (k keyring) spend(kind keyKind, secret string) bool {
	return k.holds(kind, secret) && os.Remove(k.path(kind, secret)) == nil
}

func (k keyring) sweep() {
	entries, _ := os.ReadDir(k.folder()) // There may be no key yet.
	for _, entry := range entries {
		path := filepath.Join(k.folder(), entry.Name())
		if stored := readKey(path); stored.Version == keyVersion && time.Now().After(stored.Expires) {
			_ = os.Remove(path) // It opens nothing if it stays.
		}
	}
}

// readKey returns the zero key, which opens nothing, for a file that is missing, damaged or newer.
func readKey(path string) (stored key) {
	if state.Load(path, keyVersion, &stored) != nil {
		return key{}
	}
	return stored
}

func (k keyring) path(kind keyKind, secret string) string {
	return state.Dir(k).PageKey(string(kind), secret)
}

func digest(s string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s))) }
