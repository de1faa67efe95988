package git

import "context"

// Names returns those of the files that are tracked, or are there and not ignored.
func (r Repo) Names(ctx context.Context) ([]string, error) {
	return r.fields(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
}
