package codex

import "beckon/bridge/agent/internal/wire"

// IsWakeUp reports whether a prompt in a transcript is one that beckon queued.
func IsWakeUp(prompt string) bool { return prompt == wire.WakeText }
