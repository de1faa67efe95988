//go:build !linux

package bell

import (
	"errors"
	"os"
)

func signalChanges(string) (changed <-chan os.Signal, stop func(), err error) {
	return nil, nil, errors.ErrUnsupported
}
