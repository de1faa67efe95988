package scan

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"beckon/bridge/agent/registry"
	"beckon/bridge/agent/transcript"
	"beckon/internal/memory"
)

// Seeder fills one repository's memory from the sessions that ran in any of its work trees.
type Seeder struct {
	StateDir, Dir string
	Secrets       []string
	Progress      Progress
}

// Seeded is what a run of a Seeder did.
type Seeded struct {
	// Folder is where the client keeps its sessions.
	Folder string `json:"folder"`
	// Read counts the repository's sessions that were new or had grown, and Unchanged the rest.
	Read      int                `json:"read"`
	Unchanged int                `json:"unchanged"`
	Added     int                `json:"added"`
	Skipped   transcript.Skipped `json:"skipped"`
	// Problems says what could not be read.
	Problems []string `json:"problems"`
}

// Seed adds what is new in one client's sessions. What it has stored stays if it is interrupted.
func (s Seeder) Seed(ctx context.Context, client string) (Seeded, error) {
	found, err := registry.FindSessions(ctx, client, time.Time{})
	if err != nil {
		return Seeded{}, err
	}
	store := memory.For(s.StateDir, s.Dir, s.Secrets...)
	// Nothing in a subagent's transcript is the owner's word.
	sessions := slices.DeleteFunc(found.Sessions, func(session transcript.Session) bool {
		if session.Subagent != "" || !filepath.IsAbs(session.Dir) {
			return true
		}
		return memory.At(s.StateDir, session.Dir, session.Changed).Path() != store.Path()
	})
	result := Seeded{Folder: found.Folder, Unchanged: len(sessions), Problems: []string{}}
	if sessions, err = unseen(store, sessions); err != nil {
		return result, err
	}
	result.Unchanged -= len(sessions)
	for i, session := range sessions {
		l := newLearner(store, session)
		skipped, readErr := session.Read(ctx, l.take)
		if err := l.flush(); err != nil {
			return result, err
		}
		if ctx.Err() != nil {
			return result, ctx.Err()
		}
		result.Added += l.added
		result.Skipped.Add(skipped)
		if readErr != nil {
			found.Problems = append(found.Problems, readErr)
		} else if err := store.MarkSeen(seenKey(session)); err != nil {
			return result, err
		} else {
			result.Read++
		}
		s.Progress(i+1, len(sessions))
	}
	for _, problem := range found.Problems {
		result.Problems = append(result.Problems, problem.Error())
	}
	return result, nil
}

// seenKey changes when a session grows. It is then read again, and the store knows what it already has.
func seenKey(s transcript.Session) string {
	return fmt.Sprintf("%s %.100s %d %d", s.Client, s.ID, s.Size, s.Changed.UnixNano())
}

func unseen(store *memory.Store, sessions []transcript.Session) ([]transcript.Session, error) {
	keys := make([]string, len(sessions))
	for i, session := range sessions {
		keys[i] = seenKey(session)
	}
	keys, err := store.Unseen(keys)
	slices.Sort(keys)
	return slices.DeleteFunc(sessions, func(s transcript.Session) bool {
		_, isNew := slices.BinarySearch(keys, seenKey(s))
		return !isNew
	}), err
}
