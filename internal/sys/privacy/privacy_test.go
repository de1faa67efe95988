//go:build unix

package privacy

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
)

func enforce(t *testing.T, on bool) {
	before := Enforced
	Enforced = on
	t.Cleanup(func() { Enforced = before })
}

func TestOnlyAMacProtectsFolders(t *testing.T) {
	t.Setenv("HOME", "/Users/me")
	for dir, protected := range map[string]bool{
		"/Users/me/Documents": true, "/Users/me/desktop/shop": true, "/Volumes/work/shop": true,
		"/Users/me/Library/Mobile Documents/shop": true,

		"/Users/me": false, "/Users/me/Documents2": false, "/Users/me/src/Documents": false, "": false,
	} {
		for _, onMac := range []bool{true, false} {
			enforce(t, onMac)
			if Protects(dir) != (protected && onMac) {
				t.Errorf("%q, on a Mac %v: %v", dir, onMac, Protects(dir))
			}
		}
	}
}

func TestARefusalAndAnOpenPromptAreToldApart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for cause, want := range map[error]error{syscall.EPERM: errDenied, syscall.EACCES: nil, syscall.ENOENT: nil} {
			list := func() error { return &fs.PathError{Op: "open", Path: "shop", Err: cause} }
			if err := enter(t.Context(), list); !errors.Is(err, want) {
				t.Errorf("%v gave %v", cause, err)
			}
		}
		answer := make(chan error)
		defer close(answer)
		if err := enter(t.Context(), func() error { return <-answer }); !errors.Is(err, errAsking) {
			t.Errorf("an open prompt gave %v", err)
		}
	})
}

func TestOnlyNoRouteOnAMacNamesTheLocalNetwork(t *testing.T) {
	for _, onMac := range []bool{true, false} {
		enforce(t, onMac)
		for _, cause := range []error{syscall.EHOSTUNREACH, syscall.ECONNREFUSED} {
			err := ExplainDial(&net.OpError{Op: "dial", Err: os.NewSyscallError("connect", cause)})
			want := onMac && errors.Is(cause, syscall.EHOSTUNREACH)
			if strings.Contains(err.Error(), "Local Network") != want || !errors.Is(err, cause) {
				t.Errorf("on a Mac %v: %v", onMac, err)
			}
		}
	}
}
