package opencode

import (
	"context"
	_ "embed"
	"encoding/json"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"beckon/bridge/agent/install"
)

// The plugin is these parts, in one file.
var (
	//go:embed plugin/link.js
	pluginLink string
	//go:embed plugin/dialogs.js
	pluginDialogs string
	//go:embed plugin/v1.js
	pluginV1 string
	//go:embed plugin/v2_service.js
	pluginV2Service string
	//go:embed plugin/v2.js
	pluginV2 string
)

const (
	// sharedSince is the first OpenCode 1 that is documented to load a plugin that also serves OpenCode 2.
	sharedSince = "v1.18.29"
	// v2Since is the first OpenCode 2 that is known to have a hook at the end of a turn.
	v2Since = "v2.2.5"

	v2Limits = "OpenCode 2 does not tell a plugin who sent a prompt. A session with no terminal in its folder stays " +
		"live for an idle day. `opencode run` shows none of beckon's notices. With --standalone, the agent's own " +
		"questions stay at the desk."
)

func plan(ctx context.Context, executable string) install.Plan {
	return planFor(clientVersion(ctx), executable)
}

func limits(ctx context.Context) string { return planFor(clientVersion(ctx), "").Warning }

// planFor takes an empty version for a current one.
func planFor(version, executable string) install.Plan {
	parts := []string{"// " + install.OwnNotice + "\n" + pluginLink, pluginDialogs, pluginV1}
	if version == "" || semver.Compare(version, sharedSince) >= 0 {
		parts = append(parts, pluginV2Service, pluginV2)
	}
	path, _ := json.Marshal(executable) // A string always marshals.
	source := strings.ReplaceAll(strings.Join(parts, "\n"), "\r\n", "\n")
	source = strings.Replace(source, `const BECKON = "beckon"`, "const BECKON = "+string(path), 1)
	p := install.Plan{
		Settings: install.OwnFile(source),
		Hook:     []string{executable, "hook", "opencode"}, Start: `{"hook":"start","session":"self-test"}`,
		Next: "Restart OpenCode, so that it loads the plugin.",
	}
	switch major := semver.Major(version); {
	case version == "":
		p.Warning = "`opencode --version` gave no version, so it is not known that OpenCode loads this plugin. " +
			"It needs " + sharedSince[1:] + " or a later 1.x, or " + v2Since[1:] + " or a later 2.x."
		p.Next += " For OpenCode 2, run `opencode service restart`."
	case semver.Compare(major, "v2") < 0:
	case major != "v2":
		p.Unsupported = &install.Problem{
			What: "beckon has no plugin for OpenCode " + version[1:], Fix: "update beckon, and install again",
		}
	case semver.Compare(version, v2Since) < 0:
		p.Unsupported = &install.Problem{
			What: "OpenCode " + version[1:] + " is too old for beckon",
			Fix:  "update it to " + v2Since[1:] + " or later, and install again",
		}
	default:
		p.Warning, p.Next = v2Limits, "Run `opencode service restart`, so that it loads the plugin."
	}
	return p
}

// clientVersion is empty if no client answers, or if it is a development build.
func clientVersion(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	client := exec.CommandContext(ctx, name, "--version")
	client.WaitDelay = time.Second
	output, _ := client.Output()
	version := string(regexp.MustCompile(`\d+\.\d+\.\d+`).Find(output))
	if version == "" || version == "0.0.0" {
		return ""
	}
	return "v" + version
}
