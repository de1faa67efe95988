package voice

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"beckon/config"
)

// byCommand runs the program in a private folder, which also takes what it writes beside the recording.
func byCommand(ctx context.Context, cfg config.Voice, name string, audio []byte) (words string, err error) {
	dir, err := os.MkdirTemp("", "beckon-voice")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, audio, 0o600); err != nil {
		return "", err
	}

	line := cfg.CommandFor(path)
	var output boundedText
	cmd := exec.CommandContext(ctx, line[0], line[1:]...)
	cmd.Dir = dir
	cmd.WaitDelay = time.Second // A child of the program may hold its output open.
	var complaints lastLine
	cmd.Stdout, cmd.Stderr = &output, &complaints
	err = cmd.Run()
	switch {
	case output.overflowed:
		return "", errTooLong
	case err != nil:
		return "", fmt.Errorf("%s: %w%s", filepath.Base(line[0]), err, complaints.clause())
	}
	return string(output.text), nil
}

var errTooLong = errors.New("the command prints far more than a transcript")

type boundedText struct {
	text       []byte
	overflowed bool
}

func (b *boundedText) Write(p []byte) (int, error) {
	if len(b.text)+len(p) > mostOutput {
		b.overflowed = true
		return 0, errTooLong
	}
	b.text = append(b.text, p...)
	return len(p), nil
}

// lastLine keeps the end of what a program complains of, which is where the cause stands.
type lastLine struct{ tail []byte }

func (l *lastLine) Write(p []byte) (int, error) {
	const kept = 300
	l.tail = append(l.tail, p...)
	l.tail = l.tail[max(0, len(l.tail)-kept):]
	return len(p), nil
}

func (l *lastLine) clause() string {
	tail := strings.TrimSpace(string(l.tail))
	if tail == "" {
		return ""
	}
	return ": " + tail[strings.LastIndexByte(tail, '\n')+1:]
}
