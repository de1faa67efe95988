package setup

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
)

const systemdUnitName = "beckon.service"

// systemd runs the service on Linux, from the unit in a file.
type systemd struct{ file string }

func systemdService(configDir string) Service {
	file := filepath.Join(configDir, "systemd", "user", systemdUnitName)
	return Service{file: file, manager: systemd{file}}
}

func (systemd) program() string { return "systemctl" }

func (m systemd) run(ctx context.Context, args ...string) error {
	_, err := manage(ctx, m.program(), append([]string{"--user"}, args...)...)
	return err
}

func (m systemd) restart(ctx context.Context) error {
	if err := m.run(ctx, "daemon-reload"); err != nil {
		return err
	}
	_ = m.run(ctx, "reset-failed", systemdUnitName) // It refuses a unit that it has not loaded.
	// Given a path, systemd links to the file if it would not look there, as when only the shell has XDG_CONFIG_HOME.
	if err := m.run(ctx, "enable", m.file); err != nil {
		return err
	}
	return m.run(ctx, "restart", systemdUnitName)
}

func (m systemd) pause(ctx context.Context) error { return m.run(ctx, "stop", systemdUnitName) }

// disable stops it first, since a unit that was only linked is unknown afterwards.
func (m systemd) disable(ctx context.Context) error {
	stopped := m.pause(ctx)
	return errors.Join(stopped, m.run(ctx, "disable", systemdUnitName))
}

func (m systemd) forget(ctx context.Context) {
	_ = m.run(ctx, "daemon-reload") // It also forgets the unit at the next login.
}

func (m systemd) isRunning(ctx context.Context) bool {
	return m.run(ctx, "is-active", systemdUnitName) == nil
}

func (systemd) afterword(job) string {
	return "Its log: journalctl --user -u beckon\n" +
		"To keep it running while you are logged out: loginctl enable-linger"
}

func (systemd) setting(v variable) string { return "Environment=" + systemdQuote(v.name+"="+v.value) }

func (m systemd) define(j job) string {
	env := ""
	for _, v := range j.env {
		env += m.setting(v) + "\n"
	}
	return fmt.Sprintf(`[Unit]
Description=beckon, the bridge between your agents and your DM
StartLimitIntervalSec=1200
StartLimitBurst=10

[Service]
ExecStart=%s serve
%sRestart=on-failure
RestartSec=5
# Sessions that were started from the DM outlive it.
KillMode=process

[Install]
WantedBy=default.target
`, systemdProgram(j.executable), env)
}

func systemdQuote(s string) string { return strconv.Quote(strings.ReplaceAll(s, "%", "%%")) }

// systemdProgram goes through a shell if it must: systemd refuses some characters in a program's path however they
// are quoted, but takes them in an argument.
func systemdProgram(path string) string {
	if !strings.ContainsAny(path, `"'\$*?[`) && !strings.ContainsFunc(path, unicode.IsControl) {
		return systemdQuote(path)
	}
	return `/bin/sh -c 'exec "$$0" "$$@"' ` + systemdQuote(strings.ReplaceAll(path, "$", "$$"))
}
