// Command beckon watches coding agents while their owner is away, and carries
// the owner's answers from a chat back into the running session.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"beckon/config"
	"beckon/internal/sys/git"
)

func main() { os.Exit(run(os.Args[1:])) }

// exitCode is the error of a command that has already printed its result.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit code ", int(c)) }

// run is for every command but a hook, which internal/earlyhook has handled before main begins.
func run(args []string) int {
	registerChats()
	// Getwd goes by PWD, and a link in that could lead past the repository that the folder is in.
	os.Unsetenv("PWD")
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, func() { signal.Reset(os.Interrupt) }) // A second Ctrl-C ends what cannot be cancelled.
	root := rootCommand()
	root.SetArgs(args)
	var code exitCode
	switch cmd, err := root.ExecuteContextC(ctx); {
	case err == nil || errors.As(err, &code):
		return int(code)
	case errors.Is(err, context.Canceled):
		return 130 // As a shell reports an interrupt.
	case cmd == root && !strings.Contains(err.Error(), "--help"):
		printError(os.Stderr, fmt.Errorf("%w\n`beckon help` lists the commands", err))
		return 1
	default:
		printError(os.Stderr, err)
		return 1
	}
}

func loadConfig() (config.Paths, config.Config, error) {
	paths := config.Locate()
	cfg, err := config.Load(paths.Config)
	return paths, cfg, err
}

func logger(level slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
}

// openRepo returns the repository around the working folder.
func openRepo() (git.Repo, error) {
	repo, err := git.Open(".")
	if errors.Is(err, git.ErrNoRepository) {
		err = fmt.Errorf("%w; run this inside one", err)
	}
	return repo, err
}
