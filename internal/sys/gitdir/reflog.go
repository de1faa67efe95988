package gitdir

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

func reflogIn(folder string) string { return filepath.Join(folder, "logs", "HEAD") }

// A reflogMark says how far a clone's own history had got. It tells apart copies of one template.
type reflogMark struct {
	Size int64 `json:"size"`
	// First and Last are digests of the first line, and of the bytes just before Size.
	First string `json:"first"`
	Last  string `json:"last"`
}

func markReflog(folder string) reflogMark {
	info, err := os.Stat(reflogIn(folder))
	if err != nil {
		return reflogMark{}
	}
	return markReflogAt(folder, info.Size())
}

func markReflogAt(folder string, size int64) reflogMark {
	const span = 512
	file, err := os.Open(reflogIn(folder))
	if err != nil {
		return reflogMark{}
	}
	defer file.Close()
	// What cannot be read gives another digest.
	start, _ := io.ReadAll(io.NewSectionReader(file, 0, span))
	end, _ := io.ReadAll(io.NewSectionReader(file, max(size-span, 0), min(size, span)))
	first, _, _ := strings.Cut(string(start), "\n")
	return reflogMark{Size: size, First: digest([]byte(first)), Last: digest(end)}
}

func digest(data []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(data)) }

// contradicts reports whether the reflog in folder began alike, but never got to the mark, and not because git has
// expired some of it.
func (m reflogMark) contradicts(folder string) bool {
	found := markReflogAt(folder, m.Size)
	if m.Size == 0 || found.First != m.First || found.Last == m.Last {
		return false
	}
	return !hasGap(readReflog(folder))
}

type move struct {
	from, to, why string
	at            time.Time
}

func readReflog(folder string) (moves []move) {
	for line := range strings.Lines(readLine(reflogIn(folder))) {
		who, why, _ := strings.Cut(line, "\t")
		fields := strings.Fields(who) // FROM TO NAME... SECONDS ZONE
		if len(fields) < 4 {
			continue
		}
		seconds, _ := strconv.ParseInt(fields[len(fields)-2], 10, 64) // A bad time is before any other.
		moves = append(moves, move{from: fields[0], to: fields[1], why: why, at: time.Unix(seconds, 0)})
	}
	return moves
}

func hasGap(moves []move) bool {
	for i := 1; i < len(moves); i++ {
		if moves[i].from != moves[i-1].to && strings.Trim(moves[i].from, "0") != "" {
			return true
		}
	}
	return false
}

// A Stand is a time for which HEAD was on a commit. Its ends are whole seconds, and Until is zero while it lasts.
type Stand struct {
	Commit      string
	From, Until time.Time
}

// OwnCommits returns when HEAD was on commits that it had just made, in this very folder and not in one that it was
// copied from. There are none where the file system keeps no birth times.
func (id Identity) OwnCommits() (stands []Stand) {
	if id.Plain || id.Born.IsZero() {
		return nil
	}
	moves := readReflog(id.Folder)
	for i, m := range moves {
		if !strings.HasPrefix(m.why, "commit") || m.at.Unix() < id.Born.Unix() {
			continue
		}
		stand := Stand{Commit: m.to, From: m.at}
		if i+1 < len(moves) {
			stand.Until = moves[i+1].at.Add(time.Second)
		}
		stands = append(stands, stand)
	}
	return stands
}
