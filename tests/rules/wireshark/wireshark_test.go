package wireshark_test

import (
	"os"
	"strings"
	"testing"
)

// tshark runs such files in rho/internal/tool/capture/clients.
func TestThePluginHoldsOtherNamespacesWithNoDeps(t *testing.T) {
	plugin, err := os.ReadFile("c_lua/protocol.lua")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"a.v2.Axis", "b.v1.Pose", "c.v3.GoRequest"} {
		if !strings.Contains(string(plugin), `name = "`+name+`"`) {
			t.Errorf("it does not declare %s", name)
		}
	}
}
