package setup

import (
	"context"
	"fmt"
	"html"
	"path/filepath"
	"strconv"
	"strings"
)

// Both managers hold back a service that keeps failing:
// Discord resets the token of a bot that connects 1,000 times a day.

func systemd(configDir string) Service {
	const unit = "beckon.service"
	systemctl := func(args ...string) []string { return append([]string{"systemctl", "--user"}, args...) }
	return Service{
		file:    filepath.Join(configDir, "systemd", "user", unit),
		define:  systemdUnit,
		setting: systemdSetting,
		start: [][]string{
			systemctl("daemon-reload"), {"-systemctl", "--user", "reset-failed", unit}, systemctl("enable", unit),
			systemctl("restart", unit),
		},
		pause:  [][]string{systemctl("stop", unit)},
		stop:   [][]string{systemctl("disable", "--now", unit)},
		reload: [][]string{systemctl("daemon-reload")},
		isRunning: func(ctx context.Context) bool {
			return runSteps(ctx, [][]string{systemctl("is-active", unit)}) == nil
		},
		afterword: func(job) string {
			return "Its log: journalctl --user -u beckon\n" +
				"To keep it running while you are logged out: loginctl enable-linger"
		},
	}
}

func systemdQuote(s string) string { return strconv.Quote(strings.ReplaceAll(s, "%", "%%")) }

func systemdSetting(v variable) string { return "Environment=" + systemdQuote(v.name+"="+v.value) }

func systemdUnit(j job) string {
	env := ""
	for _, v := range j.env {
		env += systemdSetting(v) + "\n"
	}
	return fmt.Sprintf(`[Unit]
Description=beckon, the bridge between your agents and your DM
StartLimitIntervalSec=1200
StartLimitBurst=10

[Service]
ExecStart=%s serve
%sRestart=on-failure
RestartSec=5

[Install]
WantedBy=default.target
`, systemdQuote(j.executable), env)
}

const launchdLabel = "beckon.serve"

func launchd(home string, uid int) Service {
	file, domain := filepath.Join(home, "Library", "LaunchAgents", launchdLabel+".plist"), fmt.Sprint("gui/", uid)
	target := domain + "/" + launchdLabel
	return Service{
		file:    file,
		define:  launchdAgent,
		setting: launchdSetting,
		start:   [][]string{{"-launchctl", "bootout", target}, {"launchctl", "bootstrap", domain, file}},
		pause:   [][]string{{"launchctl", "bootout", target}},
		stop:    [][]string{{"launchctl", "bootout", target}},
		isRunning: func(ctx context.Context) bool {
			state, _ := manage(ctx, "launchctl", "print", target)
			return strings.Contains(state, "state = running")
		},
		afterword: func(j job) string { return "Its log: " + j.log },
	}
}

func launchdSetting(v variable) string {
	return fmt.Sprintf("<key>%s</key><string>%s</string>", v.name, html.EscapeString(v.value))
}

func launchdAgent(j job) string {
	env := ""
	for _, v := range j.env {
		env += "\n    " + launchdSetting(v)
	}
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>%s</string>
  <key>ProgramArguments</key><array><string>%s</string><string>serve</string></array>
  <key>EnvironmentVariables</key>
  <dict>%s
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>120</integer>
  <key>StandardErrorPath</key><string>%s</string>
</dict>
</plist>
`, launchdLabel, html.EscapeString(j.executable), env, html.EscapeString(j.log))
}
