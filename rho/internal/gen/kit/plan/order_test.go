package plan_test

import (
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/rho/internal/gen/kit/plan"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func TestAFileNeedsThatOfAnEventsMessageWithoutAnInclude(t *testing.T) {
	s, err := schema.Loader{FS: fstest.MapFS{
		"a.rho": {Data: []byte("service Motor { event Fault  event Tick {} }")},
		"b.rho": {Data: []byte("message Fault @id(1) {}")},
	}}.Load(".")
	if err != nil {
		t.Fatal(err)
	}
	if needed := plan.Needs(s.Namespaces[0].Services[0].File); len(needed) != 1 || needed[0].Path != "b.rho" {
		t.Errorf("got %v", needed)
	}
}
