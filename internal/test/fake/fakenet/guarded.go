package fakenet

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"beckon/internal/test/testkit"
)

// Password is a user's on a guarded server.
func Password(user string) string { return "dummy-password-of-" + user }

// NewGuardedNATS starts a server on loopback from the example config,
// and returns it with the file of the certificate to trust.
func NewGuardedNATS(t testing.TB, example string) (n *NATS, caFile string) {
	n = &NATS{t: t, dir: t.TempDir()}
	source, err := os.ReadFile(example)
	testkit.Check(t, err)
	config := strings.NewReplacer("0.0.0.0:4222", "127.0.0.1:-1", "/etc/nats", filepath.ToSlash(n.dir), "/var/lib/nats",
		filepath.ToSlash(n.storage())).Replace(string(source))
	if !strings.Contains(config, "\nlisten: 127.0.0.1:-1\n") {
		t.Fatal("the example would listen beyond loopback")
	}
	for _, user := range []string{"home", "laptop", "ci"} {
		config = fmt.Sprintf("%s_PASSWORD: %q\n", strings.ToUpper(user), Password(user)) + config
	}
	caFile = Certify(t, n.dir)
	n.launch(config)
	return n, caFile
}

// Certify writes server.key and a self-signed server.crt for loopback, and returns the latter's path.
func Certify(t testing.TB, dir string) string {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	testkit.Check(t, err)
	template := &x509.Certificate{
		NotAfter:              time.Now().Add(time.Hour),
		IPAddresses:           []net.IP{net.IPv4(127, 0, 0, 1)},
		IsCA:                  true,
		BasicConstraintsValid: true,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	testkit.Check(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	testkit.Check(t, err)
	for name, block := range map[string]pem.Block{
		"server.crt": {Type: "CERTIFICATE", Bytes: certificate}, "server.key": {Type: "PRIVATE KEY", Bytes: private},
	} {
		testkit.Check(t, os.WriteFile(filepath.Join(dir, name), pem.EncodeToMemory(&block), 0o600))
	}
	return filepath.Join(dir, "server.crt")
}
