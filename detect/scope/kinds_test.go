package scope_test

import (
	"testing"

	"beckon/detect/scope"
)

// A test's .env is the only one that is not real, so this shows what scope takes for tests.
func TestAFolderThatOnlyEndsLikeTestHoldsNoTests(t *testing.T) {
	for name, isReal := range map[string]bool{
		"contest/.env": true, "internal/attest/.env": true, "test/.env": false, "src/androidTest/.env": false,
	} {
		if scope.IsEnvFile(name) != isReal {
			t.Errorf("%s: want %v", name, isReal)
		}
	}
}
