// Package replay runs the live detectors over recorded sessions.
package replay

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"golang.org/x/sync/errgroup"

	"beckon/detect"
	"beckon/detect/loop"
	"beckon/detect/shell"
)

// maxLine is the most that one recorded session may take.
const maxLine = 64 << 20

// Result is where beckon would first have spoken in one session.
type Result struct {
	// ID is the session's id as it was recorded.
	ID json.RawMessage `json:"id"`
	// FirstAlarm is the zero-based step of the first hint, or nil.
	FirstAlarm *int `json:"first_alarm"`
	// Evidence is what that hint would have named.
	Evidence string `json:"-"`
}

type session struct {
	ID    json.RawMessage `json:"id"`
	Steps []struct {
		Tool   detect.Tool `json:"tool"`
		Input  string      `json:"input"`
		Output string      `json:"output"`
		Path   string      `json:"path"`
		Old    string      `json:"old"`
		New    string      `json:"new"`
		Failed *bool       `json:"failed"`
	} `json:"steps"`
}

// Steps reads one JSON session per line, plain or gzip, and reports on each in
// turn. It stops at the first line that is not a session.
func Steps(r io.Reader, report func(Result) error) error {
	// Reading takes about as long as judging, so it runs a few sessions ahead.
	sessions := make(chan session, 4)
	judging, ctx := errgroup.WithContext(context.Background())
	judging.Go(func() error {
		for s := range sessions {
			if err := report(s.run()); err != nil {
				return err
			}
		}
		return nil
	})
	err := read(r, func(s session) error {
		select {
		case sessions <- s:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	close(sessions)
	return cmp.Or(judging.Wait(), err)
}

// splitLines is bufio.ScanLines without searching a long line from its start after each read.
func splitLines() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	}
}

func read(r io.Reader, each func(session) error) error {
	r, err := decompressed(r)
	if err != nil {
		return err
	}
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLine)
	lines.Split(splitLines())
	number := 1
	for ; lines.Scan(); number++ {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		var s session
		if err := json.Unmarshal(line, &s); err != nil {
			return fmt.Errorf("line %d is not a session in JSON: %w", number, err)
		}
		if s.ID == nil || s.Steps == nil {
			return fmt.Errorf(`line %d is not a session: it needs "id" and "steps"`, number)
		}
		if err := each(s); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than the limit of %d MiB", number, maxLine>>20)
	}
	return lines.Err()
}

func decompressed(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		return gzip.NewReader(buffered)
	}
	return buffered, nil
}

func (s session) run() Result {
	var (
		detector loop.Detector
		ladder   detect.Ladder
	)
	for i, step := range s.Steps {
		e := detect.Event{Tool: step.Tool, Input: step.Input, Output: step.Output, Path: step.Path, Old: step.Old, New: step.New}
		switch {
		case step.Failed == nil:
		case *step.Failed:
			e.Result = detect.Failed
		default:
			e.Result = detect.Succeeded
		}
		verdict := detector.Observe(shell.Describe(e))
		if ladder.Climb(verdict, time.Time{}, detect.Policy{}) == detect.Hint {
			return Result{ID: s.ID, FirstAlarm: &i, Evidence: verdict.Evidence}
		}
	}
	return Result{ID: s.ID}
}
