package codex

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"beckon/bridge/agent/adapter"
)

// daemon is a connection to Codex's shared app server, which runs its threads whether or not anyone is connected.
type daemon struct {
	adapter.Conn
	lastID int
	// ended has the turns whose end was announced while a call waited for its response.
	ended []turnEnd
}

type request struct {
	ID     int    `json:"id,omitempty"`
	Method string `json:"method"`
	Params params `json:"params"`
}

// params has those of every method that is used.
type params struct {
	Client *clientInfo `json:"clientInfo,omitempty"`
	Dir    string      `json:"cwd,omitempty"`
	Dirs   []string    `json:"cwds,omitempty"`
	Thread string      `json:"threadId,omitempty"`
	Input  []userInput `json:"input,omitempty"`
	Brief  bool        `json:"excludeTurns,omitempty"`
}

type clientInfo struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type userInput struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type incoming struct {
	ID             json.RawMessage
	Method         string
	Params, Result json.RawMessage
	Error          *struct{ Message string }
}

type turnEnd struct {
	ThreadID string
	Turn     struct {
		Status string
		Error  struct{ Message string }
	}
}

var errRefused = errors.New(title + " refused")

// connect starts the daemon, unless it is running.
func connect(ctx context.Context, host adapter.Host) (*daemon, error) {
	printed, err := host.Run(ctx, "", "", "app-server", "daemon", "start")
	if err != nil {
		return nil, err
	}
	var started struct{ SocketPath string }
	if json.Unmarshal([]byte(printed), &started) != nil || started.SocketPath == "" {
		return nil, errors.New(title + " did not say where its background server is; update it")
	}
	conn, err := host.Dial(ctx, started.SocketPath)
	if err != nil {
		return nil, fmt.Errorf("%s's background server could not be reached: %w", title, err)
	}
	d := &daemon{Conn: conn}
	err = d.call("initialize", params{Client: &clientInfo{Name: "beckon", Version: "1"}}, nil)
	if err == nil {
		err = d.WriteJSON(request{Method: "initialized"})
	}
	if err != nil {
		_ = d.Close()
		return nil, err
	}
	return d, nil
}

// call decodes the result into result, unless that is nil.
func (d *daemon) call(method string, p params, result any) error {
	d.lastID++
	if err := d.WriteJSON(request{ID: d.lastID, Method: method, Params: p}); err != nil {
		return fmt.Errorf("%s's background server could not be asked: %w", title, err)
	}
	for {
		m, err := d.read()
		switch {
		case err != nil:
			return err
		case m.Method != "" || string(m.ID) != fmt.Sprint(d.lastID): // Its own requests are for the hooks and the desk.
		case m.Error != nil:
			return fmt.Errorf("%w: %s", errRefused, m.Error.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(m.Result, result)
		}
	}
}

func (d *daemon) read() (m incoming, err error) {
	if err := d.ReadJSON(&m); err != nil {
		return m, fmt.Errorf("%s's background server gave no answer: %w", title, err)
	}
	var end turnEnd
	if m.Method == "turn/completed" && json.Unmarshal(m.Params, &end) == nil {
		d.ended = append(d.ended, end)
	}
	return m, nil
}

func (d *daemon) awaitTurn(thread string) (turnEnd, error) {
	for {
		for _, end := range d.ended {
			if end.ThreadID == thread {
				return end, nil
			}
		}
		if _, err := d.read(); err != nil {
			return turnEnd{}, err
		}
	}
}
