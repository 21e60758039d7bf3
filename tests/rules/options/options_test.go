package options

import (
	"testing"

	// No names are given here, so that the package clauses decide them.
	"example.com/rules/options/new-status"
	"example.com/rules/options/v1"
)

func TestPackageAndStrings(t *testing.T) {
	old := legacy.Status{Code: 5, Name: "ab"}
	if got, err := old.MarshalBinary(); err != nil || string(got) != "\x01\x05ab" {
		t.Errorf("version 1 gave %q, %v", got, err)
	}
	if new_status.SchemaVersion != 2 {
		t.Errorf("got version %d, want 2", new_status.SchemaVersion)
	}
}
