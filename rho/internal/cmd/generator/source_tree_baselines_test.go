package main

import (
	"testing"

	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
)

func TestAPartOfABaselineHasTheMessagesOfItsEvents(t *testing.T) {
	whole, err := descriptor.Parse("wire.json", []byte(`{"format": 2, "namespaces": [
		{"name": "a.v1", "messages": [{"name": "Fault", "id": 1, "size": 1}]},
		{"name": "b.v1", "services": [{"name": "Motor", "events": ["a.v1.Fault"]}]},
		{"name": "c.v1"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if some := part(whole, []string{"b.v1"}); !has(some, "a.v1") || has(some, "c.v1") {
		t.Errorf("got %s", some.JSON())
	}
}
