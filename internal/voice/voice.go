// Package voice turns the owner's voice notes into words, by the endpoint or the command that the config names.
package voice

import (
	"context"
	"errors"
	"strings"
	"time"

	"beckon/config"
)

const (
	timeout = 2 * time.Minute
	// mostOutput keeps a broken server or program from filling our memory.
	mostOutput = 1 << 20
)

// Transcriber returns the words in a recording. The name says only what format that has, and is not trusted.
type Transcriber = func(ctx context.Context, name string, audio []byte) (words string, err error)

// New returns nil if the config has no way to transcribe.
func New(cfg config.Voice) Transcriber {
	if !cfg.On() {
		return nil
	}
	transcribe := byEndpoint
	if len(cfg.Command) > 0 {
		transcribe = byCommand
	}
	return func(ctx context.Context, name string, audio []byte) (string, error) {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		words, err := transcribe(ctx, cfg, "voice"+extension(name), audio)
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return "", errors.New("it took over two minutes")
		}
		return strings.TrimSpace(words), err
	}
}

// extension is how servers and programs tell the format. Telegram and Discord record Ogg, under several names.
func extension(name string) string {
	for _, known := range []string{".flac", ".m4a", ".mp3", ".mp4", ".wav", ".webm"} {
		if strings.HasSuffix(strings.ToLower(name), known) {
			return known
		}
	}
	return ".ogg"
}
