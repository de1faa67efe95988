package bridge

import (
	"context"
	"time"
)

// takeIn does the slow work of what the owner has sent.
func (cr *chatRunner) takeIn(context.Context) (time.Time, error) { return time.Time{}, nil }
