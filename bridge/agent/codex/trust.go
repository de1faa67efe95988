package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"beckon/bridge/agent/install"
)

type listedHook struct {
	EventName, Command, SourcePath, TrustStatus string
	Enabled                                     bool
}

// verifyTrust asks Codex itself. Trust is the user's to give, so beckon only reads it.
func verifyTrust(ctx context.Context, path string, source []byte) *install.Problem {
	const ours = " hook codex"
	if !strings.Contains(string(source), ours) {
		return nil
	}
	hooks, err := listHooks(ctx, filepath.Dir(filepath.Dir(path)))
	if err != nil {
		return &install.Problem{
			What: "Codex could not be asked whether it trusts the hooks: " + err.Error(),
			Fix:  "make sure that `codex` is on PATH, is up to date, and starts",
		}
	}
	file, _ := os.Stat(path)
	loaded, other := false, ""
	for _, h := range hooks {
		switch from, _ := os.Stat(h.SourcePath); {
		case !strings.Contains(h.Command, ours):
			continue
		case !os.SameFile(from, file):
			other = h.SourcePath
			continue
		case h.TrustStatus == "untrusted" || h.TrustStatus == "modified":
			return &install.Problem{
				What: fmt.Sprintf("Codex does not run the %s hook in %s, which is %s", h.EventName, path,
					h.TrustStatus), Fix: toTrust,
			}
		case !h.Enabled:
			return &install.Problem{
				What: fmt.Sprintf("the %s hook in %s is switched off in Codex", h.EventName, path),
				Fix:  "switch it on with /hooks in `codex`",
			}
		}
		loaded = true
	}
	if !loaded {
		return &install.Problem{
			What: "Codex does not load the hooks in " + path,
			Fix: "start `codex` there and see its warnings: the file must be UTF-8 with no byte-order mark, and " +
				"a project must be trusted",
		}
	}
	if other != "" {
		return &install.Problem{
			What: "Codex runs the hooks twice, from " + path + " and " + other,
			Fix:  "run `beckon uninstall codex --yes --project` in that project",
		}
	}
	return nil
}

// listHooks returns the hooks that apply in a folder, from Codex's app server.
func listHooks(ctx context.Context, dir string) ([]listedHook, error) {
	const listID = 2
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	server := exec.CommandContext(ctx, "codex", "app-server")
	server.WaitDelay = time.Second
	requests, inErr := server.StdinPipe()
	responses, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := server.Start(); err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = responses.Close() }) // Killing npm's launcher would leave the pipe open.
	defer func() { _, _ = requests.Close(), server.Wait() }()

	folder, _ := json.Marshal(dir) // A string always marshals.
	fmt.Fprintf(requests, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"beckon","version":"1"}}}
{"method":"initialized"}
{"id":%d,"method":"hooks/list","params":{"cwds":[%s]}}
`, listID, folder)
	for decoder := json.NewDecoder(responses); ; {
		var response struct {
			ID     int
			Error  struct{ Message string }
			Result struct {
				Data []struct{ Hooks []listedHook }
			}
		}
		switch err := decoder.Decode(&response); {
		case err != nil:
			return nil, fmt.Errorf("`codex app-server` gave no answer: %w", err)
		case response.ID == listID && len(response.Result.Data) > 0:
			return response.Result.Data[0].Hooks, nil
		case response.ID == listID:
			return nil, errors.New(cmp.Or(response.Error.Message, "`codex app-server` listed nothing"))
		}
	}
}
