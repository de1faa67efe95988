package errand

import (
	"context"
	"errors"
	"fmt"

	"beckon/cards"
	"beckon/internal/share"
	"beckon/internal/sys/privacy"
	"beckon/internal/sys/text"
)

func (j job) bounds() share.Bounds { return share.Within(j.session.Origin.Dir, j.Paths, j.Config) }

func showFile(ctx context.Context, j job) (cards.Card, error) {
	if j.errand.Args == "" {
		return cards.Card{}, errors.New("name a file, as in “file README.md”")
	}
	if err := privacy.Enter(ctx, j.session.Origin.Dir); err != nil {
		return cards.Card{}, err
	}
	f, err := j.bounds().Read(j.errand.Args)
	if errors.Is(err, share.ErrNotFound) {
		f, err = j.bounds().Read(j.bounds().Guess(ctx, j.errand.Args))
	}
	if err != nil {
		return cards.Card{}, err
	}
	return f.Notice(j.Store)
}

func showDiff(ctx context.Context, j job) (cards.Card, error) {
	if err := privacy.Enter(ctx, j.session.Origin.Dir); err != nil {
		return cards.Card{}, err
	}
	change, err := j.bounds().Diff(ctx, j.session.Began, j.errand.Args)
	if errors.Is(err, share.ErrNotFound) {
		j.errand.Args = j.bounds().Guess(ctx, j.errand.Args)
		change, err = j.bounds().Diff(ctx, j.session.Began, j.errand.Args)
	}
	if err != nil {
		return cards.Card{}, err
	}
	notice := cards.Card{Title: "No change", Facts: describe(change), Diff: change.Diff}
	if change.Files > 0 {
		notice.Title = fmt.Sprintf("%s, +%d −%d", text.Count(change.Files, "file"), change.Added, change.Removed)
	}
	if j.errand.Args != "" {
		notice.Title += " in " + text.ClipMiddle(j.errand.Args, 200)
	}
	if len(change.Diff) > cards.ShortDiffBytes { // No chat shows that much in a message, and it would swell the store.
		kept, err := j.Store.KeepFile(j.session.Origin.Repo+".diff", []byte(change.Diff))
		notice.Diff, notice.File = "", &kept
		return notice, err
	}
	return notice, nil
}

// describe says what a diff covers, since a work tree also has the changes of its owner and of other sessions.
func describe(change share.Change) (facts []string) {
	covers := "All that is not committed in its work tree, whoever changed it."
	switch {
	case change.Committed && change.Since == "":
		covers = "All that was committed in its work tree since the session began, and all that is not yet."
	case change.Committed:
		covers = "All that was committed in its work tree since " + change.Since + ", and all that is not yet."
	}
	if change.Files > 0 {
		facts = append(facts, covers)
	}
	if change.Partial {
		facts = append(facts, "Commits from before its latest pull, rebase or switch of branches are not in it.")
	}
	if change.LeftOut > 0 {
		facts = append(facts, "Not shown: "+text.Count(change.LeftOut, "file")+". The diff says which, and why.")
	}
	return facts
}
