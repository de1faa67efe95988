package config

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strings"
)

// Relay is the NATS server through which several machines share one bot. It is off unless URL is set.
type Relay struct {
	// URL holds no credentials.
	URL string
	// Name is this machine's, in the DM and in the server's permissions.
	Name string
	// User is empty if Password is the server's token.
	User     string
	Password Secret
	// TLS requires it of the server. CAFile, if set, holds the only authorities to trust.
	TLS    bool
	CAFile string
}

// On reports whether a relay is configured.
func (r Relay) On() bool { return r.URL != "" }

// IsHub reports whether this machine holds the bot for a relay.
func (c Config) IsHub() bool { return c.Relay.On() && slices.ContainsFunc(c.Chats, Chat.holdsBot) }

// IsSpoke reports whether this machine's cards go to a hub.
func (c Config) IsSpoke() bool { return c.Relay.On() && !c.IsHub() }

// IsMachineName reports whether a name can be one token of a NATS subject, and is short enough for a card's header.
func IsMachineName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	return name != "" && len(name) <= 40 && strings.Trim(name, allowed) == ""
}

type relayTable struct {
	URL, Name, User, Password value
	PasswordEnv               value `toml:"password_env"`
	PasswordFile              value `toml:"password_file"`
	CAFile                    value `toml:"ca_file"`
	Private                   value `toml:"private_network"`
}

// relay leaves the relay off if anything in its table is wrong. No message repeats the URL, which may hold a password.
func (c *checker) relay(t relayTable, r *Relay, dir string) {
	before, private := len(c.problems), false
	c.flag("relay.private_network", t.Private, &private)
	r.Name, r.User = t.Name.text, cmp.Or(c.single("relay.user", t.User), t.Name.text)
	r.Password = c.secret("relay.password", t.Password, t.PasswordEnv, t.PasswordFile, dir)
	r.Password.verbatim = true
	r.CAFile = c.path("relay.ca_file", t.CAFile, dir)
	if t.URL.text == "" {
		if t.URL.set || t.Name.set {
			c.fail(`[relay] needs a url such as "nats://127.0.0.1:4222"`)
		}
		return
	}
	if !IsMachineName(r.Name) {
		c.fail(`relay.name = %s is not a name for this machine such as "laptop": use 1 to 40 letters, digits, - or _`,
			t.Name)
	}
	u, err := url.Parse(t.URL.text)
	if err != nil || !isOneNATSServer(u) {
		c.fail("relay.url is not one address that starts with nats:// or tls://")
		return
	}
	c.userInURL(u.User, r)
	r.TLS = u.Scheme == "tls" || r.CAFile != ""
	if !isLoopback(u.Hostname()) && !private && (!r.TLS || !r.Password.IsSet()) {
		c.fail("relay.url is beyond loopback, and whoever reaches that server can steer your agents, " +
			"so it needs both TLS (tls://) and credentials (relay.password, password_env or password_file); " +
			"or, if you trust all who are on that network, set relay.private_network = true")
	}
	if len(c.problems) == before {
		r.URL = u.Scheme + "://" + u.Host
	}
}

func isOneNATSServer(u *url.URL) bool {
	isOneHost := u.Hostname() != "" && !strings.Contains(u.Host, ",")
	return isOneHost && (u.Scheme == "nats" || u.Scheme == "tls") && strings.Trim(u.Path, "/") == ""
}

// userInURL reads credentials as NATS's own tools take them: user:password@, or token@.
func (c *checker) userInURL(user *url.Userinfo, r *Relay) {
	switch password, hasPassword := user.Password(); {
	case user == nil:
	case r.Password.IsSet():
		c.fail("give the relay's password either in relay.url or by its own key, not both")
	case hasPassword:
		r.User, r.Password.value = user.Username(), password
	default:
		r.User, r.Password.value = "", user.Username()
	}
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
