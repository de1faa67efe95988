//go:build !linux && !darwin

package console

import "errors"

func discardTyped(int) error { return errors.ErrUnsupported }
