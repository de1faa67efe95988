package mcp

import (
	"cmp"
	"os"
	"slices"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"beckon/bridge/agent"
	"beckon/bridge/agent/registry"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/proc"
)

// A caller is the agent behind one tool call.
type caller struct {
	*agent.Engine
	paths  config.Paths
	raised *sync.Map
	// origin has no session unless that is certain: mail for none is read with check, but mail for a wrong one
	// steers it.
	origin cards.Origin
	// hooked means that the session's hooks will bring its mail.
	hooked bool
}

// identify never takes the session from a tool's arguments, which the model writes, nor from
// this process's variables, which may be an outer agent's, or older than a /clear.
func (c *caller) identify(meta sdk.Meta) error {
	dir, _ := os.Getwd() // Without it, a card only lacks the repository's name.
	origin, named := namedIn(meta)
	// Such a client gives its servers no shell variables, so with them this one was started by an agent's command.
	if shell := registry.CurrentShell(); named && shell.Session != origin.Session {
		if err := shell.OwnerOnly("naming another session"); err != nil {
			return err
		}
	}
	session := cards.Session{Origin: origin}
	err := c.Store.View(func(tx *cards.Tx) error {
		found, known := tx.Session(session.Origin.Session)
		if !named {
			found, known = onlySession(tx.LiveSessions(), proc.Find(os.Getppid()), dir)
		}
		c.hooked = known
		if known {
			session = found
		}
		return nil
	})
	c.origin = agent.Here(cmp.Or(session.Origin.Dir, dir))
	c.origin.Agent, c.origin.Session = session.Origin.Agent, session.Origin.Session
	return err
}

// namedIn returns the session that a call names, if its client is one that does so.
func namedIn(meta sdk.Meta) (origin cards.Origin, named bool) {
	for _, client := range registry.All() {
		if client.MCP.Session == nil {
			continue
		}
		if id, named := client.MCP.Session(meta); named {
			return cards.Origin{Agent: client.Name, Session: id}, true
		}
	}
	return cards.Origin{}, false
}

// onlySession returns the session of the client that started this server, if it has just one, and that one is at work.
func onlySession(live []cards.Session, client proc.Process, dir string) (cards.Session, bool) {
	live = slices.DeleteFunc(live, func(s cards.Session) bool { return s.Client != client })
	if client.PID == 0 || len(live) != 1 {
		return cards.Session{}, false
	}
	s := live[0]
	known, _ := registry.Named(s.Origin.Agent) // Someone's own loop has neither trait.
	doubtful := known.MCP.Session != nil || known.MCP.SpansProjects && s.Origin.Dir != dir
	return s, !doubtful && (s.Working || s.Background)
}

func (c caller) owns(card cards.Card) bool {
	_, raisedHere := c.raised.Load(card.ID)
	return raisedHere || c.origin.Session != "" && c.origin.Session == card.Origin.Session
}
