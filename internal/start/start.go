// Package start starts and resumes agents' sessions for the owner, and carries out their clients' own commands.
// How a client is driven is in that client's folder. Each result is the content of a notice, and each error a refusal.
package start

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"beckon/bridge/agent"
	"beckon/bridge/agent/adapter"
	"beckon/bridge/agent/registry"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/privacy"
)

// hookTimeout is how long a client that has taken a prompt may take to run beckon's hook.
const hookTimeout = 45 * time.Second

// Starter works on this machine's sessions.
type Starter struct {
	Store  *cards.Store
	Config config.Config
}

// New starts a session on a task. The caller has checked that the config lists the folder. The client may be "".
func (s Starter) New(ctx context.Context, dir, clientName, task string) (cards.Card, error) {
	if err := s.checkFolder(ctx, dir); err != nil {
		return cards.Card{}, err
	}
	if clientName == "" {
		clientName = s.usualClient(dir)
	}
	client, driver, err := s.driver(clientName)
	if err != nil {
		return cards.Card{}, err
	}
	session, err := s.launch(ctx, client, "", func(mark string) (adapter.Stop, error) {
		return driver.Start(ctx, dir, agent.TaskPrompt(task, mark))
	})
	return about(session, client.Title+" has started"), err
}

// Revive resumes a session that has ended, which then gets the mail that waits for it.
func (s Starter) Revive(ctx context.Context, asked cards.Session, words, via string) (cards.Card, error) {
	var session cards.Session
	err := s.Store.Update(func(tx *cards.Tx) (err error) {
		session = tx.FollowCopies(asked)
		id := session.Origin.Session
		switch {
		case id == "":
			return errors.New("that session is not known any more")
		case words != "":
			_, err = tx.Tell(id, words, via)
		case !session.Ended.IsZero() && len(tx.Mailbox(id)) == 0:
			_, err = tx.Resume(id, via)
		case !session.Ended.IsZero():
			tx.LiftHalt(id)
		}
		return err
	})
	if err != nil {
		return cards.Card{}, err
	}
	id := session.Origin.Session
	if session.Ended.IsZero() {
		return about(id, "It is running already, and gets what you sent"), nil
	}
	client, driver, err := s.driver(session.Origin.Agent)
	if err != nil {
		return cards.Card{}, err
	}
	if err := s.checkFolder(ctx, session.Origin.Dir); err != nil {
		return cards.Card{}, err
	}
	resumed, err := s.launch(ctx, client, id, func(mark string) (adapter.Stop, error) {
		return driver.Resume(ctx, s.forDriver(session), agent.ResumePrompt(mark))
	})
	notice := about(resumed, client.Title+" has resumed the session")
	if resumed != id {
		notice.Facts = []string{"It goes on as a copy, under the id above, with the whole conversation."}
	}
	return notice, err
}

// launch returns the session whose hook has seen the prompt. A client's word is not enough: it may run nothing,
// or run with no hooks.
func (s Starter) launch(
	ctx context.Context, client adapter.Adapter, resumes string, begin func(mark string) (adapter.Stop, error),
) (session string, err error) {
	var mark string
	err = s.Store.Update(func(tx *cards.Tx) error {
		mark = tx.BeginLaunch(resumes)
		return nil
	})
	if err != nil {
		return "", err
	}
	stop, err := begin(mark)
	if err != nil {
		return "", err
	}
	isSeen := s.await(ctx, hookTimeout, func(tx *cards.Tx) bool {
		launch, _ := tx.Launch(mark)
		session = launch.Session
		return session != ""
	})
	switch {
	case isSeen:
		return session, nil
	case errors.Is(ctx.Err(), context.Canceled): // `serve` is stopping, which is no reason to stop the agent.
		return "", ctx.Err()
	}
	unseen := client.Title + " took the prompt, but no hook of beckon's ran. Its hooks may not be installed, " +
		"or it may not be signed in"
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 20*time.Second)
	defer cancel()
	if err := stop(ctx); err != nil {
		err = fmt.Errorf("%s. It may be working unwatched, since it could not be stopped: %w", unseen, err)
		return "", adapter.Unsure{Cause: err}
	}
	return "", adapter.Unsure{Cause: errors.New(unseen + ". beckon has stopped it, perhaps after some of the work")}
}

// await reports whether the store has come to show something in time.
func (s Starter) await(ctx context.Context, timeout time.Duration, holds func(*cards.Tx) bool) (held bool) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for {
		_ = s.Store.View(func(tx *cards.Tx) error { // A busy store is tried again.
			held = holds(tx)
			return nil
		})
		if held || ctx.Err() != nil {
			return held
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func (s Starter) checkFolder(ctx context.Context, dir string) error {
	if err := privacy.Enter(ctx, dir); err != nil {
		return err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return errors.New("its folder does not exist")
	}
	pauses, _ := s.Store.Pauses() // If that file is damaged, beckon counts as on.
	if pauses.CoversPath(dir) {
		return errors.New("beckon is switched off in that folder, so you would hear nothing from it")
	}
	return nil
}

func (s Starter) driver(clientName string) (adapter.Adapter, adapter.Driver, error) {
	client, err := registry.Named(clientName)
	switch {
	case err != nil:
		return client, nil, fmt.Errorf("beckon has no way to run “%s”", clientName)
	case client.NewDriver == nil:
		return client, nil, fmt.Errorf("beckon has no way to run %s, or to give it commands", client.Title)
	}
	return client, client.NewDriver(host{client: client, config: s.Config}), nil
}

// Installed names the clients on PATH that can start a session in the background.
func Installed() (names []string) {
	for _, client := range registry.All() {
		if _, err := exec.LookPath(client.Name); err == nil && client.NewDriver != nil {
			names = append(names, client.Name)
		}
	}
	return names
}

// usualClient is the installed one that was last used in the folder, or else anywhere, or else the first.
func (s Starter) usualClient(dir string) string {
	installed := Installed()
	var sessions []cards.Session
	_ = s.Store.View(func(tx *cards.Tx) error { // The launch reports a store that cannot be read.
		sessions = tx.Sessions()
		return nil
	})
	sessions = slices.DeleteFunc(sessions, func(session cards.Session) bool {
		return session.Machine() != "" || !slices.Contains(installed, session.Origin.Agent)
	})
	slices.SortFunc(sessions, func(a, b cards.Session) int { return b.Began.Compare(a.Began) })
	resolved := gitdir.Resolve(dir) // As hooks report it.
	here := slices.IndexFunc(sessions, func(session cards.Session) bool { return session.Origin.Dir == resolved })
	switch {
	case len(sessions) > 0:
		return sessions[max(here, 0)].Origin.Agent
	case len(installed) > 0:
		return installed[0]
	}
	return registry.Names()[0]
}

func (s Starter) forDriver(session cards.Session) adapter.Session {
	known := adapter.Session{ID: session.Origin.Session, Dir: session.Origin.Dir}
	_ = s.Store.View(func(tx *cards.Tx) error { // Taking it for the user's own is the careful side.
		known.Launched = !tx.Launched(known.ID).IsZero()
		return nil
	})
	return known
}

func about(session, title string) cards.Card {
	return cards.Card{Title: title, Origin: cards.Origin{Session: session}}
}
