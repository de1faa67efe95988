package mcp

import (
	"cmp"
	"os"
	"slices"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"beckon/bridge/agent"
	"beckon/cards"
	"beckon/internal/sys/proc"
)

// A caller is the agent behind one tool call.
type caller struct {
	*agent.Engine
	raised *sync.Map
	// origin has no session unless that is certain: mail for none is read with check, but mail for a wrong one steers it.
	origin cards.Origin
	// hooked means that the session's hooks will bring its mail.
	hooked bool
}

// identify never takes the session from a tool's arguments, which the model writes, nor from
// this process's variables, which may be an outer agent's, or older than a /clear.
func (c *caller) identify(meta sdk.Meta) error {
	dir, _ := os.Getwd() // Without it, a card only lacks the repository's name.
	session := cards.Session{}
	_, isCodex := meta["x-codex-turn-metadata"]
	if isCodex {
		id, _ := meta["sessionId"].(string)
		// Codex gives its servers no such variables, so with them this one was started by an agent's command.
		if shell := agent.CurrentShell(); shell.Session != id {
			if err := shell.OwnerOnly("naming another session"); err != nil {
				return err
			}
		}
		session.Origin = cards.Origin{Agent: "codex", Session: id}
	}
	err := c.Store.View(func(tx *cards.Tx) error {
		found, known := tx.Session(session.Origin.Session)
		if !isCodex {
			found, known = onlySession(tx.LiveSessions(), proc.Find(os.Getppid()), dir)
		}
		if c.hooked = known; known {
			session = found
		}
		return nil
	})
	c.origin = agent.Here(cmp.Or(session.Origin.Dir, dir))
	c.origin.Agent, c.origin.Session = session.Origin.Agent, session.Origin.Session
	return err
}

// onlySession returns the session of the client that started this server, if it has just one, and that one is at work.
func onlySession(live []cards.Session, client proc.Process, dir string) (cards.Session, bool) {
	live = slices.DeleteFunc(live, func(s cards.Session) bool { return s.Client != client })
	if client.PID == 0 || len(live) != 1 {
		return cards.Session{}, false
	}
	s := live[0]
	// One process of these two serves several projects, and beckon may have hooks in only some.
	doubtful := s.Origin.Agent == "codex" || s.Origin.Agent == "opencode" && s.Origin.Dir != dir
	return s, !doubtful && (s.Working || s.Background)
}

func (c caller) owns(card cards.Card) bool {
	_, raisedHere := c.raised.Load(card.ID)
	return raisedHere || c.origin.Session != "" && c.origin.Session == card.Origin.Session
}
