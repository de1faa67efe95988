package config

import (
	"net"
	"net/netip"
	"net/url"
	"strings"
)

// Web is the page that `beckon serve` shows. The zero value is off.
type Web struct {
	Listen netip.AddrPort
	// URL is the origin that the owner reaches it at, if that is not Listen, as through a tunnel.
	URL string
}

// On reports whether the page is served.
func (w Web) On() bool { return w.Listen.IsValid() }

type webTable struct {
	Listen, URL    value
	BeyondLoopback value `toml:"beyond_loopback"`
}

// web leaves the page off if anything in its table is wrong.
func (c *checker) web(t webTable, into *Web) {
	before, beyond := len(c.problems), false
	c.flag("web.beyond_loopback", t.BeyondLoopback, &beyond)
	w := Web{URL: c.origin("web.url", t.URL)}
	if t.Listen.text == "" {
		return
	}
	host, port, _ := net.SplitHostPort(strings.ToLower(t.Listen.text)) // If it fails, so does the next step.
	switch host {
	case "localhost":
		host = "127.0.0.1"
	case "":
		host = "0.0.0.0"
	}
	var err error
	w.Listen, err = netip.ParseAddrPort(net.JoinHostPort(host, port))
	switch {
	case err != nil || w.Listen.Port() == 0:
		c.fail(`web.listen = %s is not an IP address and a port, such as "127.0.0.1:8084"`, t.Listen)
	case !w.Listen.Addr().IsLoopback() && !beyond:
		c.fail(`web.listen = %s is not loopback, and the page has no TLS; use "127.0.0.1:%s" with a tunnel, `+
			"or, on a private network, set web.beyond_loopback = true", t.Listen, port)
	}
	if len(c.problems) == before {
		*into = w
	}
}

// origin returns an address as a browser writes it in the Origin header.
func (c *checker) origin(key string, v value) string {
	var address string
	c.url(key, v, &address)
	if address == "" {
		return ""
	}
	u, _ := url.Parse(strings.ToLower(address)) // It has just been parsed.
	if u.Path != "" || u.RawQuery != "" || u.Fragment != "" || u.User != nil {
		c.fail(`%s must be only a scheme and a host, such as "https://laptop.example.net"`, key)
	}
	if u.Scheme == "https" {
		return "https://" + strings.TrimSuffix(u.Host, ":443")
	}
	return "http://" + strings.TrimSuffix(u.Host, ":80")
}
