package turn

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"beckon/detect/scope"
	"beckon/internal/sys/git"
	"beckon/internal/sys/redact"
)

// How much of a repository an index reads. More adds time and no accuracy.
const (
	indexFiles     = 1500
	indexFileBytes = 200 << 10
	indexBytes     = 8 << 20
	indexCommits   = 1000
)

// BuildIndex reads a commit's files and history.
// If the context ends first, the error comes with an index of what was read.
func BuildIndex(ctx context.Context, repo git.Repo, commit string, secrets ...string) (index scope.Index, err error) {
	var logErr error
	logged := meanwhile(func() {
		var log []git.Commit
		log, logErr = repo.Log(ctx, commit, indexCommits, true)
		var messages scope.Counter
		for _, c := range log {
			messages.Add(c.Message)
			subject, _, _ := strings.Cut(c.Message, "\n")
			index.Commits = append(index.Commits, scope.NewCommit(redact.Mask(subject, secrets...), pathsOf(c.Deltas)))
		}
		index.Messages = messages.Table()
	})
	index.Files, index.Paths, err = countFiles(ctx, repo, commit)
	logged()
	return index, errors.Join(err, logErr)
}

func pathsOf(deltas []git.Delta) (paths []string) {
	for _, d := range deltas {
		paths = append(paths, d.Path)
	}
	return paths
}

func countFiles(ctx context.Context, repo git.Repo, commit string) (contents, paths scope.Table, err error) {
	files, err := repo.Files(ctx, commit)
	// Object ids are as good as random, so the first by id are a fair sample.
	slices.SortFunc(files, func(a, b git.File) int { return cmp.Compare(a.Blob, b.Blob) })
	var (
		byContent, byPath scope.Counter
		ids               []string
	)
	for _, f := range files[:min(len(files), 4*indexFiles)] {
		byPath.Add(f.Path)
		if len(ids) < indexFiles && !scope.HoldsSecrets(f.Path, "") && scope.Priority(f.Path) < 2 {
			ids = append(ids, f.Blob)
		}
	}
	read := 0
	readErr := repo.Blobs(ctx, ids, indexFileBytes, func(_ int, b git.Blob) bool {
		read += len(b.Data)
		if b.Whole && !isBinary(b.Data) {
			byContent.Add(b.Data)
		}
		return read < indexBytes && ctx.Err() == nil
	})
	return byContent.Table(), byPath.Table(), errors.Join(err, readErr)
}

// indexStamp is stored apart from its index, so that a prompt need not read that.
type indexStamp struct {
	Built time.Time
	Took  time.Duration
	// Cut means that time ran out, as on a busy machine.
	Cut bool
	// Mark is the reflog's, which moves with each commit.
	Mark int64
}

// refreshIndex builds the index if there is none.
// Word counts age slowly, so an old one is rebuilt only daily, unless that is cheap.
func (store Store) refreshIndex(ctx context.Context, repo git.Repo) {
	const cheap = 100 * time.Millisecond
	dir := treeDir(store.stateDir, repo)
	stamp, err := load[indexStamp](filepath.Join(dir, "stamp"))
	life := 24 * time.Hour
	if stamp.Cut {
		life = time.Hour
	}
	if err == nil && time.Since(stamp.Built) < life && (stamp.Mark == repo.Mark() || stamp.Took > cheap) {
		return
	}
	stamp = indexStamp{Built: time.Now(), Mark: repo.Mark()}
	// Part of an index will do, and so will none, as before the first commit.
	index, _ := BuildIndex(ctx, repo, "HEAD", store.config.Secrets()...)
	stamp.Took, stamp.Cut = time.Since(stamp.Built), ctx.Err() != nil
	if save(filepath.Join(dir, "index"), index) == nil {
		_ = save(filepath.Join(dir, "stamp"), stamp) // It is then built again.
	}
}

func (store Store) index(ctx context.Context, repo git.Repo) scope.Index {
	index, err := load[scope.Index](filepath.Join(treeDir(store.stateDir, repo), "index"))
	if err != nil {
		index, _ = BuildIndex(ctx, repo, "HEAD", store.config.Secrets()...) // As in refreshIndex.
	}
	return index
}
