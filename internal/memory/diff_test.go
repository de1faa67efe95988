package memory_test

import (
	"fmt"
	"testing"

	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

func TestACommitGivesNoLineOfAFileForSecrets(t *testing.T) {
	r := memory.Record{}.WithChanges([]memory.Change{
		{Path: "prod.tfvars", Lines: []string{`+db = "plum"`}},
		{Path: "k8s/new.yaml", Lines: []string{"+kind: Secret", "+  db: plum"}},
		{Path: "k8s/old.yaml", Lines: []string{"@data:", "-  db: plum"}},
		{Path: "secrets.go", Lines: []string{"+pear := 1"}},
	})
	testkit.Lacks(t, fmt.Sprint(r), "plum")
	testkit.Contains(t, fmt.Sprint(r), "pear", "prod.tfvars")
}
