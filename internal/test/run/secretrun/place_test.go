package secretrun

import (
	"bytes"
	"encoding/base64"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	bolt "go.etcd.io/bbolt"

	"beckon/internal/test/fake/fakesecret"
	"beckon/internal/test/testkit"
)

// A place collects all that went somewhere.
type place struct {
	mu   sync.Mutex
	data []byte
}

func (p *place) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.data = append(p.data, data...)
	return len(data), nil
}

func (p *place) String() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.data)
}

// tapHTTP returns the config table with its api_url led through the place. Unlike
// the conversation in a fake chat, the place keeps what a later edit replaced.
func (p *place) tapHTTP(t *testing.T, table string) string {
	address := regexp.MustCompile(`http://[\d.:]+`).FindString(table)
	target, err := url.Parse(address)
	testkit.Check(t, err)
	proxy := &httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.SetURL(target) },
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // What was read is what was sent.
		r.Body = io.NopCloser(bytes.NewReader(body))
		said := r.URL.RawQuery + " " + string(body)
		if form, err := url.QueryUnescape(said); err == nil {
			said += form
		}
		_, _ = io.WriteString(p, said)
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	// Slack names the address for an upload, and beckon sends a file to no other host than the one that it was given.
	proxy.ModifyResponse = func(r *http.Response) error {
		body, err := io.ReadAll(r.Body)
		_ = r.Body.Close()
		body = bytes.ReplaceAll(body, []byte(address), []byte(server.URL))
		r.Body = io.NopCloser(bytes.NewReader(body))
		r.Header.Del("Content-Length")
		r.ContentLength = -1
		return err
	}
	return strings.Replace(table, address, server.URL, 1)
}

// tapNATS returns a URL that leads to the server, and copies what its one client sends.
func (p *place) tapNATS(t *testing.T, serverURL string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if server, err := net.Dial("tcp", strings.TrimPrefix(serverURL, "nats://")); err == nil {
				go func() { _, _ = io.Copy(client, server); _ = client.Close() }()
				go func() { _, _ = io.Copy(io.MultiWriter(p, server), client); _ = server.Close() }()
			}
		}
	}()
	return "nats://" + listener.Addr().String()
}

// filesUnder returns the raw bytes of each file, in which a database's freed pages still show,
// and then each database's entries.
func filesUnder(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	testkit.Check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = name + " " + string(data)
		if filepath.Ext(name) == ".db" {
			files[name] += entriesOf(t, filepath.Join(dir, name))
		}
		return err
	}))
	return files
}

func entriesOf(t *testing.T, path string) string {
	db, err := bolt.Open(path, 0o600, &bolt.Options{ReadOnly: true})
	testkit.Check(t, err)
	defer db.Close()
	var all bytes.Buffer
	testkit.Check(t, db.View(func(tx *bolt.Tx) error {
		return tx.ForEach(func(_ []byte, b *bolt.Bucket) error {
			return b.ForEach(func(key, value []byte) error {
				all.Write(key)
				all.Write(value)
				return nil
			})
		})
	}))
	return all.String()
}

// plain keeps only letters and digits, in lower case, so that no escaping, splitting or change of case hides a secret.
func plain(s string) string {
	kept := make([]byte, 0, len(s))
	for _, c := range []byte(s) {
		if small := c | 0x20; small >= 'a' && small <= 'z' || c >= '0' && c <= '9' {
			kept = append(kept, small)
		}
	}
	return string(kept)
}

// decoded adds what the text's base64 stands for, which is how JSON holds bytes.
func decoded(s string) string {
	all := []string{s}
	for field := range strings.SplitSeq(s, `"`) {
		if data, err := base64.StdEncoding.DecodeString(field); err == nil {
			all = append(all, string(data))
		}
	}
	return strings.Join(all, " ")
}

// pieceLen is how much of a secret counts as a leak. Less would be found by chance.
const pieceLen = 10

// pieces maps each piece of a secret to its kind.
type pieces map[string]string

func piecesOf(secrets []fakesecret.Secret) pieces {
	p := pieces{}
	for _, s := range secrets {
		for _, random := range s.Random {
			for rest := plain(random); len(rest) >= pieceLen; rest = rest[1:] {
				p[rest[:pieceLen]] = s.Kind
			}
		}
	}
	return p
}

// in returns, for each kind that is in the text, the words round its first piece.
func (p pieces) in(text string) map[string]string {
	found, text := map[string]string{}, plain(decoded(text))
	for i := 0; i+pieceLen <= len(text); i++ {
		if kind := p[text[i:i+pieceLen]]; kind != "" && found[kind] == "" {
			found[kind] = text[max(0, i-70):i] + "«" + text[i:min(len(text), i+30)]
		}
	}
	return found
}

func TestTheSearchSeesThroughEachDisguise(t *testing.T) {
	secrets := fakesecret.All(1)
	search := piecesOf(secrets)
	for _, s := range secrets {
		for _, disguised := range []string{
			strings.ToLower(s.Value),
			strings.Join(strings.Split(s.Value, ""), `\ `),
			`"` + base64.StdEncoding.EncodeToString([]byte(s.Value)) + `"`,
		} {
			if search.in(disguised)[s.Kind] == "" {
				t.Errorf("the %s was not found in %q", s.Kind, disguised)
			}
		}
	}
}
