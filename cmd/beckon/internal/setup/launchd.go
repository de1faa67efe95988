package setup

import (
	"context"
	"errors"
	"fmt"
	"html"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const launchdLabel = "beckon.serve"

// The exit codes of launchctl.
const (
	launchctlFailed      = 5 // "Input/output error", which is also its word for a label that is still taken.
	launchctlInProgress  = 37
	launchctlNoDomain    = 112
	launchctlWrongDomain = 125
)

// launchd runs the service on macOS, from the property list in a file.
type launchd struct {
	file, domain string
	// patience bounds each wait for launchd, which takes about 5 s to let go of a job.
	patience time.Duration
}

func launchdService(home string, uid int) Service {
	file := filepath.Join(home, "Library", "LaunchAgents", launchdLabel+".plist")
	return Service{file: file, manager: launchd{file: file, domain: fmt.Sprint("gui/", uid), patience: stopLimit}}
}

func (launchd) program() string  { return "launchctl" }
func (m launchd) target() string { return m.domain + "/" + launchdLabel }

func (m launchd) run(ctx context.Context, args ...string) error {
	_, err := manage(ctx, m.program(), args...)
	return err
}

// restart loads the job anew, since launchd reads its file only then.
func (m launchd) restart(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx) // To give up halfway would leave it stopped.
	if err := m.pause(ctx); err != nil {
		return err
	}
	_ = m.run(ctx, "enable", m.target()) // It may have been disabled by hand. If this fails, the next step says why.
	var err error
	waitUntil(ctx, m.patience, func() bool {
		err = m.run(ctx, "bootstrap", m.domain, m.file)
		const interrupted = -1 // Ctrl-C reaches launchctl too.
		return !slices.Contains([]int{launchctlFailed, launchctlInProgress, interrupted}, exitCodeOf(err))
	})
	switch exitCodeOf(err) {
	case launchctlNoDomain, launchctlWrongDomain:
		return fmt.Errorf("it starts once you are logged in at this Mac's desktop, for which SSH does not count: %w",
			err)
	case launchctlFailed:
		return fmt.Errorf("see that beckon is allowed in System Settings > General > Login Items: %w", err)
	}
	return err
}

// pause waits for the label to go, since bootout returns while the job is still stopping.
func (m launchd) pause(ctx context.Context) error {
	refusal := m.run(ctx, "bootout", m.target()) // It also refuses a job that is not loaded, or is already stopping.
	isGone := func() bool { return exitCodeOf(m.run(ctx, "print", m.target())) > 0 }
	if !waitUntil(ctx, m.patience, isGone) {
		return errors.Join(errors.New("launchd has not stopped the service"), refusal, ctx.Err())
	}
	return nil
}

func (m launchd) disable(ctx context.Context) error { return m.pause(ctx) }
func (launchd) forget(context.Context)              {}

func (m launchd) isRunning(ctx context.Context) bool {
	state, _ := manage(ctx, m.program(), "print", m.target()) // A job that is not loaded has none.
	return strings.Contains(state, "state = running")
}

func (launchd) afterword(j job) string { return "Its log: " + j.log }

func (launchd) setting(v variable) string {
	return fmt.Sprintf("<key>%s</key><string>%s</string>", v.name, html.EscapeString(v.value))
}

// define abandons the process group, so that sessions which were started from the DM outlive the service.
func (m launchd) define(j job) string {
	env := ""
	for _, v := range j.env {
		env += "\n    " + m.setting(v)
	}
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>%s</string>
  <key>ProgramArguments</key><array><string>%s</string><string>serve</string><string>--launchd</string></array>
  <key>EnvironmentVariables</key>
  <dict>%s
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>AbandonProcessGroup</key><true/>
  <key>ThrottleInterval</key><integer>120</integer>
  <key>StandardErrorPath</key><string>%s</string>
</dict>
</plist>
`, launchdLabel, html.EscapeString(j.executable), env, html.EscapeString(j.log))
}

// exitCodeOf is 0 unless a program has run and failed, and negative if a signal ended it.
func exitCodeOf(err error) int {
	if exit, ran := errors.AsType[*exec.ExitError](err); ran {
		return exit.ExitCode()
	}
	return 0
}
