package git

import "context"

// IsPushed reports whether a remote's branch had the commit, when the repository last heard from that remote.
func (r Repo) IsPushed(ctx context.Context, id string) (bool, error) {
	unpushed, err := r.fields(ctx, "rev-list", "--max-count=1", id, "--not", "--remotes", "--")
	return len(unpushed) == 0, err
}
