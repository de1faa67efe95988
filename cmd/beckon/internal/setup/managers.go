package setup

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"beckon/internal/sys/text"
)

// A manager is a system's keeper of services. Each holds back one that keeps failing:
// Discord resets the token of a bot that connects 1,000 times a day.
type manager interface {
	// program is the command that controls it.
	program() string
	// define returns the content of the service's file, and setting a variable as it stands there.
	define(job) string
	setting(variable) string
	// afterword is what the person should know once it runs.
	afterword(job) string

	// restart starts the service from its file, now and at each login.
	restart(context.Context) error
	isRunning(context.Context) bool
	// pause stops it until the next restart or login.
	pause(context.Context) error
	// disable stops it before its file is removed, and forget follows that.
	disable(context.Context) error
	forget(context.Context)
}

// A job is what the service runs.
type job struct {
	executable, log string
	env             []variable
}

type variable struct{ name, value string }

// stopLimit is how long the service may take to stop. launchd kills it after 20 s at the latest.
const stopLimit = 30 * time.Second

func manage(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, stopLimit)
	defer cancel()
	output, err := exec.CommandContext(ctx, program, args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("`%s %s`: %w %s", program, strings.Join(args, " "), err, text.Line(string(output)))
	}
	return string(output), nil
}

// waitUntil reports whether something came to hold within the limit, and before ctx ended.
func waitUntil(ctx context.Context, limit time.Duration, holds func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for !holds() {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(100 * time.Millisecond):
		}
	}
	return true
}
