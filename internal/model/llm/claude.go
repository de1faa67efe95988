package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"beckon/config"
)

// firstLine keeps the client from taking the input for one of its commands, as it would if that began with a slash.
const firstLine = "The data follows.\n"

// errUncounted means that the client ran, and did not say what it used.
var errUncounted = errors.New("claude gave no result")

// ownClient runs the user's own Claude Code, which signs itself in. No credential passes through here.
type ownClient struct {
	model string
	// withheld are the variables that hold beckon's own tokens.
	withheld []string
}

func newOwnClient(cfg config.Config) ownClient {
	client := ownClient{model: cfg.Model.Name}
	for _, token := range cfg.Tokens() {
		if variable, _ := token.Source(); variable != "" {
			client.withheld = append(client.withheld, variable)
		}
	}
	return client
}

type clientResult struct {
	Type    string          `json:"type"`
	IsError bool            `json:"is_error"`
	Words   string          `json:"result"`
	Output  json.RawMessage `json:"structured_output"`
	Usage   anthropicUsage  `json:"usage"`
}

func (c ownClient) complete(ctx context.Context, q question) (reply string, used int, err error) {
	result, err := c.run(ctx, q)
	used = result.Usage.total()
	switch {
	case err != nil:
		return "", 0, err
	case result.IsError:
		return "", used, fmt.Errorf("claude says: %s", result.Words)
	case len(result.Output) == 0: // The client calls it a success when the model will only answer in prose.
		return "", used, errNotAsked
	}
	return string(result.Output), used, nil
}

// run gives the client no tool, hook, server, instruction file or attachment, and has it save no session.
func (c ownClient) run(ctx context.Context, q question) (clientResult, error) {
	empty, err := os.MkdirTemp("", "beckon-review-")
	if err != nil {
		return clientResult{}, err
	}
	defer os.RemoveAll(empty)

	cmd := exec.CommandContext(ctx, "claude", "-p", "--safe-mode", "--strict-mcp-config", "--disable-slash-commands",
		"--tools", "", "--model", c.model, "--effort", "low", "--no-session-persistence",
		"--system-prompt", q.instruction, "--output-format", "json", "--json-schema", q.schema)
	cmd.Dir = empty
	// Without this variable, "@file" in the input would attach that file.
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), c.isWithheld), "CLAUDE_CODE_DISABLE_ATTACHMENTS=1")
	cmd.Stdin = strings.NewReader(firstLine + q.input)
	cmd.WaitDelay = time.Second
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		return clientResult{}, fmt.Errorf("%w; Claude Code must be on the PATH of `beckon serve`", err)
	}
	err = cmd.Wait()
	if result := readResult(stdout.Bytes()); result.Type == "result" {
		return result, nil
	}
	return clientResult{}, errors.Join(errUncounted, ctx.Err(), err, errors.New(stderr.String()))
}

func (c ownClient) isWithheld(setting string) bool {
	name, _, _ := strings.Cut(setting, "=")
	return slices.Contains(c.withheld, name)
}

// readResult returns the zero value if there is none. With the setting "verbose", it is the last of a list.
func readResult(output []byte) (result clientResult) {
	var messages []json.RawMessage
	if json.Unmarshal(output, &messages) == nil && len(messages) > 0 {
		output = messages[len(messages)-1]
	}
	if json.Unmarshal(output, &result) != nil {
		return clientResult{}
	}
	return result
}

func (ownClient) embed(context.Context, []string) ([][]float32, int, error) {
	return nil, 0, errors.ErrUnsupported
}
