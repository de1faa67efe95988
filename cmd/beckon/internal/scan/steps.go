package scan

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"

	"beckon/detect"
	"beckon/detect/monitor"
	"beckon/detect/shell"
	"beckon/detect/watch"
)

// maxLine is the most that one recorded session may take.
const maxLine = 64 << 20

// FirstHint is where beckon would first have spoken of a loop in one session.
type FirstHint struct {
	// ID is the session's id as it was recorded.
	ID json.RawMessage `json:"id"`
	// Step is zero-based, and nil if there would have been no hint.
	Step *int `json:"first_alarm"`
	// Evidence is what that hint would have named.
	Evidence string `json:"-"`
}

type stepList struct {
	ID    json.RawMessage `json:"id"`
	Steps []detect.Step   `json:"steps"`
}

// Steps reads one JSON session per line, plain or gzip, and reports on each in
// turn. It stops at the first line that is not a session.
func Steps(r io.Reader, report func(FirstHint) error) error {
	// Reading takes about as long as judging, so it runs a few sessions ahead.
	sessions := make(chan stepList, 4)
	judging, ctx := errgroup.WithContext(context.Background())
	judging.Go(func() error {
		for s := range sessions {
			if err := report(s.firstHint()); err != nil {
				return err
			}
		}
		return nil
	})
	readErr := readStepLists(r, func(s stepList) error {
		select {
		case sessions <- s:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	close(sessions)
	if err := judging.Wait(); err != nil {
		return err
	}
	return readErr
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

func readStepLists(r io.Reader, each func(stepList) error) error {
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
		var s stepList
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

func (s stepList) firstHint() FirstHint {
	var m monitor.Monitor
	for i, step := range s.Steps {
		e := watch.Entry{Kind: watch.Calls, By: watch.Agent, Calls: shell.DescribeAll(step.Event(""))}
		for _, f := range m.Observe(monitor.World{Only: monitor.Loop}, e) {
			if isHint(f) {
				return FirstHint{ID: s.ID, Step: &i, Evidence: f.Verdict.Evidence}
			}
		}
	}
	return FirstHint{ID: s.ID}
}
