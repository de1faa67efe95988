package setup

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"beckon/bridge"
	"beckon/bridge/agent"
	"beckon/bridge/agent/install"
	"beckon/bridge/chat"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/records"
	"beckon/internal/state"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/self"
	"beckon/internal/sys/text"
)

// Check is one thing that the doctor looked at.
type Check struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	// Fix is set on every failure.
	Fix string `json:"fix,omitempty"`
}

// Diagnosis is the result of `beckon doctor`.
type Diagnosis struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

func passed(name, detail string) Check      { return Check{Name: name, OK: true, Detail: detail} }
func failed(name, detail, fix string) Check { return Check{Name: name, Detail: detail, Fix: fix} }

type doctor struct {
	paths config.Paths
	cfg   config.Config
	store *cards.Store
	// What `serve` has recorded. It is stale unless serving is set.
	serving bool
	build   string
	links   []bridge.Link
	faults  []records.Fault
}

// Diagnose checks the whole path from the hooks to the chats.
// It never listens to a chat, which would take replies from `serve`.
// It checks each client that has the hooks, and any that are required to.
func Diagnose(ctx context.Context, paths config.Paths, required ...install.Target) Diagnosis {
	cfg, err := config.Load(paths.Config)
	d := doctor{paths: paths, cfg: cfg, store: cards.Open(paths.State, cfg.Secrets()...)}
	checks := []Check{d.checkConfig(err), d.checkModes(), d.checkStore()}
	checks = append(append(checks, d.checkHooks(ctx, required)...), d.checkServe())
	checks = append(checks, d.checkStart()...)
	checks = append(checks, d.checkRelay()...)
	checks = append(checks, d.checkFaults()...)

	platforms := chat.Platforms()
	chats := make([][]Check, len(platforms))
	var asking sync.WaitGroup
	for i, p := range platforms {
		asking.Go(func() { chats[i] = d.checkChat(ctx, p) })
	}
	asking.Wait()
	checks = append(checks, slices.Concat(chats...)...)
	for i, c := range checks {
		checks[i].Detail = text.Line(redact.Clean(c.Detail, cfg.Secrets()...))
	}
	return Diagnosis{OK: !slices.ContainsFunc(checks, func(c Check) bool { return !c.OK }), Checks: checks}
}

func (d *doctor) checkConfig(err error) Check {
	switch {
	case err != nil:
		return failed("config", err.Error(), "correct that in "+d.paths.Config)
	case !d.cfg.HasChat() && !d.cfg.Web.On():
		return failed("config", "no chat is paired in "+d.paths.Config, "run `beckon setup`")
	}
	return passed("config", d.paths.Config)
}

func (d *doctor) checkModes() Check {
	private := []string{d.paths.State, state.Dir(d.paths.State).Cards()}
	for _, token := range d.cfg.Tokens() {
		if _, file := token.Source(); file != "" {
			private = append(private, file)
		} else if token.IsInline() {
			private = append(private, d.paths.Config)
		}
	}
	var open []string
	for _, path := range append(private, d.paths.Config) {
		forbidden := os.FileMode(0o077)
		if !slices.Contains(private, path) {
			forbidden = 0o002 // It holds no token, but it names the owner.
		}
		info, err := os.Stat(path)
		if err == nil && info.Mode()&forbidden != 0 && runtime.GOOS != "windows" &&
			!slices.Contains(open, agent.Quote(path)) {
			open = append(open, agent.Quote(path))
		}
	}
	if len(open) > 0 {
		return failed("file modes", "other users have access to "+strings.Join(open, " and "),
			"chmod go-rwx "+strings.Join(open, " "))
	}
	return passed("file modes", "tokens and state are yours alone")
}

func (d *doctor) checkStore() Check {
	d.serving = d.store.Serving()
	err := d.store.Update(func(tx *cards.Tx) error {
		d.build, d.links = bridge.Extend(tx).ServerBuild(), bridge.Extend(tx).Links()
		bridge.Extend(tx).Verify()
		d.faults = tx.Records().Faults()
		return nil
	})
	switch {
	case errors.Is(err, cards.ErrUnusable):
		return failed("store", err.Error(),
			"upgrade beckon if a newer one wrote it; otherwise restore cards.db, or move it away")
	case err != nil:
		return failed("store", err.Error(),
			"make sure that "+d.paths.State+" is yours to write, on a disk with free space")
	}
	return passed("store", d.paths.State)
}

// checkFaults has no check unless some work has failed while the rest went on.
func (d *doctor) checkFaults() (checks []Check) {
	const (
		most = 10
		fix  = "nothing was deleted, and the rest goes on; `beckon show ID` has a card in full. " +
			"Upgrade beckon or report this; restarting `beckon serve` tries it all again"
	)
	for _, f := range d.faults[:min(len(d.faults), most)] {
		checks = append(checks, failed("fault", "could not "+f.Task+": "+f.Cause, fix))
	}
	if len(d.faults) > most {
		rest := fmt.Sprintf("%d more are in the log of `serve`", len(d.faults)-most)
		checks = append(checks, failed("fault", rest, fix))
	}
	return checks
}

func (d *doctor) checkServe() Check {
	switch {
	case !d.serving:
		return failed("serve", "it is not running, so no card is sent",
			"run `beckon service install`, or start `beckon serve`")
	case d.build != self.Build():
		return failed("serve", "it runs "+bridge.OtherBuild, bridge.HowToRestart)
	}
	return passed("serve", "running, and of this version")
}

func (d *doctor) checkChat(ctx context.Context, p chat.Platform) []Check {
	settings := d.cfg.Chat(p.Table)
	if !settings.HasToken() && !settings.IsPaired() {
		return nil
	}
	name, setup := p.Table.Name+" token", "run `beckon setup "+p.Table.Name+"`"
	opened, err := p.OpenFrom(d.cfg, slog.New(slog.DiscardHandler))
	if err != nil {
		return []Check{failed(name, err.Error(), "give the token as the config says, or "+setup)}
	}
	bot, err := opened.Check(ctx)
	token := passed(name, "accepted, for "+bot)
	switch {
	case errors.Is(err, bridge.ErrFatal):
		token = failed(name, err.Error(), "stop `beckon serve`, and "+setup)
	case err != nil:
		token = failed(name, "it could not be checked: "+err.Error(),
			"check that this machine can reach "+settings.APIURL)
	}
	if !settings.IsPaired() {
		return []Check{
			token, failed(p.Table.Name+" receiving", "it has no owner, so nothing is sent or accepted", setup),
		}
	}
	return []Check{token, d.checkLink(p, opened.Info().Address)}
}

func (d *doctor) checkLink(p chat.Platform, address string) Check {
	name := p.Table.Name + " receiving"
	i := slices.IndexFunc(d.links, func(l bridge.Link) bool { return l.Address == address })
	switch {
	case !d.serving:
		return failed(name, "`beckon serve` is not running", "start it, as above")
	case i < 0:
		return failed(name, "`beckon serve` was started with another bot or owner, or none", bridge.HowToRestart)
	}
	const rivalFor = 10 * time.Minute
	switch link := d.links[i]; {
	case time.Since(link.Rival) < rivalFor:
		seen := link.Rival.Local().Format(time.TimeOnly)
		return failed(name, "a second listener was seen on this bot's token at "+seen,
			"stop that program, or give beckon its own bot; on Slack, a restart of beckon can look like one")
	case bridge.WhyDeaf(link) != "":
		return failed(name, bridge.WhyDeaf(link),
			"`serve` retries a network fault by itself; after correcting anything else, "+bridge.HowToRestart)
	case link.SendProblem != "":
		return failed(name, "it receives, but sending fails: "+link.SendProblem,
			"correct that; `serve` keeps trying, and no card is dropped")
	}
	return passed(name, "`serve` is connected and listening")
}

// checkRelay only reads what `serve` has recorded: a second connection under this name would be refused.
func (d *doctor) checkRelay() []Check {
	var s *bridge.RelayStatus
	_ = d.store.View(func(tx *cards.Tx) error { // The store's own check reports a fault.
		s = bridge.RelayStatusOf(d.store, tx, d.cfg)
		return nil
	})
	switch {
	case s == nil:
		return nil
	case s.Problem != "":
		return []Check{
			failed("relay", s.Problem, "`serve` retries a network fault by itself, and no card is dropped; "+
				"after correcting anything else, "+bridge.HowToRestart),
		}
	}
	return []Check{passed("relay", s.Describe())}
}
