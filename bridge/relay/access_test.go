package relay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"beckon/bridge"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/test/fake/fakenet"
	"beckon/internal/test/testkit"
)

const example = "../../examples/nats-server.conf"

// signIn gives the machine its settings by way of a real config file.
func (m *machine) signIn(user, password, caFile string) *machine {
	path := filepath.Join(m.t.TempDir(), "config.toml")
	table := fmt.Sprintf("[relay]\nurl = %q\nname = %q\nuser = %q\npassword = %q\nca_file = %q\n",
		m.wire.URL, m.config.Name, user, password, caFile)
	testkit.Check(m.t, os.WriteFile(path, []byte(table), 0o600))
	cfg, err := config.Load(path)
	testkit.Check(m.t, err)
	m.config = cfg.Relay
	return m
}

func guardedPair(t *testing.T) (server *fakenet.NATS, caFile string, hub, laptop *machine) {
	t.Parallel()
	server, caFile = fakenet.NewGuardedNATS(t, example)
	hub = newHub(t, server, "home").signIn("home", fakenet.Password("home"), caFile).start().up()
	laptop = newMachine(t, server, "laptop").signIn("laptop", fakenet.Password("laptop"), caFile).start().up()
	return server, caFile, hub, laptop
}

func connectAs(t *testing.T, server *fakenet.NATS, user, caFile string, options ...nats.Option) *nats.Conn {
	return connect(t, server, append(options, nats.UserInfo(user, fakenet.Password(user)), nats.RootCAs(caFile))...)
}

func TestTheExampleServerConfinesEachMachine(t *testing.T) {
	server, caFile, hub, laptop := guardedPair(t)
	refusals := make(chan error, 1)
	onError := func(_ *nats.Conn, _ *nats.Subscription, err error) { refusals <- err }
	ci := connectAs(t, server, "ci", caFile, nats.ErrorHandler(onError))
	refused := func(subject string, err error) {
		testkit.Check(t, err)
		select {
		case err := <-refusals:
			testkit.Contains(t, err.Error(), subject)
			if !errors.Is(err, nats.ErrPermissionViolation) {
				t.Errorf("%s: %v", subject, err)
			}
		case <-time.After(30 * time.Second):
			t.Fatalf("%s was not refused", subject)
		}
	}
	for _, subject := range []string{
		newsSubject("laptop"), beatSubject("laptop"), downlinkSubject("laptop"), downlinkSubject("ci"), claimSubject,
		"$JS.API.CONSUMER.MSG.NEXT.BECKON.hub", "$JS.API.CONSUMER.CREATE.BECKON.mine", "$JS.API.STREAM.MSG.GET.BECKON",
		"$JS.API.DIRECT.GET.BECKON", "$JS.API.STREAM.PURGE.BECKON", "$JS.API.STREAM.CREATE.MINE",
		"$JS.ACK.BECKON.hub.1.1.1.1.0",
	} {
		refused(subject, ci.Publish(subject, []byte("{}")))
	}
	for _, subject := range []string{
		">", "beckon.>", newsSubject("laptop"), downlinkSubject("laptop"), downlinkSubject("*"),
		spokeInbox("laptop") + ".>", hubInbox + ".>", "_INBOX.>", "$JS.>",
	} {
		_, err := ci.SubscribeSync(subject)
		refused(subject, err)
	}

	id := laptop.raise(question("Which database?"))
	hub.dm.Tap(hub.dm.Await("#"+id), "SQLite")
	laptop.wantMail(id, "answer:lite")
}

// The server does not check a message's reply subject, and the stream sends its acknowledgement there.
func TestAReplySubjectGivesAMachineNoSayOverAnother(t *testing.T) {
	server, caFile, hub, laptop := guardedPair(t)
	hub.stop()
	id := laptop.raise(question("Which database?"))
	js, err := jetstream.New(connectAs(t, server, "home", caFile, nats.CustomInboxPrefix(hubInbox)))
	testkit.Check(t, err)
	feed, err := js.Stream(context.Background(), stream)
	testkit.Check(t, err)

	ci := connectAs(t, server, "ci", caFile, nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
	order := cards.Order{ID: "x", Kind: cards.OrderChoose, Card: id, Options: []string{"pg"}, Via: "Telegram"}
	forged := encode(downlink{Version: version, Orders: []cards.Order{order}})
	harmless := []string{downlinkSubject("laptop"), newsSubject("laptop"), claimSubject}
	// Newer servers refuse the last two.
	for _, reply := range append(harmless, "$JS.API.STREAM.PURGE.BECKON", "$JS.API.STREAM.DELETE.BECKON") {
		testkit.Check(t, ci.PublishRequest(newsSubject("ci"), reply, forged))
	}
	laptop.await("the stray acknowledgement", func(tx *cards.Tx) bool { return bridge.Extend(tx).Relay().Dropped == 1 })
	time.Sleep(testBeat)
	info, err := feed.Info(context.Background(), jetstream.WithSubjectFilter(newsSubject("ci")))
	testkit.Check(t, err)
	if kept := info.State.Subjects[newsSubject("ci")]; kept < uint64(len(harmless)) {
		t.Errorf("the stream has only %d messages, so it was purged", kept)
	}

	hub.start().dm.Tap(hub.dm.Await("#"+id), "SQLite")
	laptop.wantMail(id, "answer:lite")
}

func TestAMachineSaysWhyTheServerWillNotHaveIt(t *testing.T) {
	t.Parallel()
	server, caFile := fakenet.NewGuardedNATS(t, example)
	password := fakenet.Password("ci")
	newMachine(t, server, "ci").signIn("ci", "a-wrong-one", caFile).start().awaitProblem("uthorization")
	impostor := newMachine(t, server, "laptop").signIn("ci", password, caFile)
	impostor.start().awaitProblem(`do not let this user act as "laptop"`)
	newHub(t, server, "ci").signIn("ci", password, caFile).start().awaitProblem("in this role")
	distrustful := newMachine(t, server, "ci").signIn("ci", password, fakenet.Certify(t, t.TempDir()))
	distrustful.start().awaitProblem("certificate")
	insecure := newMachine(t, fakenet.NewNATS(t), "ci").signIn("ci", password, caFile)
	insecure.start().awaitProblem("secure connection not available")
}
