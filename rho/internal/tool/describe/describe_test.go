package describe_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/internal/testtext"
	"github.com/rules-rho/rules_rho/rho/internal/tool/describe"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func TestEventsTransfersSidesAndFormerNames(t *testing.T) {
	s, err := schema.Loader{FS: fstest.MapFS{"a.rho": {Data: []byte(`namespace station.v1
		union Target { rpm: i16 = 1 @was("speed") }
		service Plain { rpc Stop @id(2) {} }
		service Motor : Plain { event Telemetry { rpm: i16 @was("speed", "turns") } rpc Update @id(4) { upload } }
		rpc ReadLog @id(6) { download }
		service Clock @edge @deprecated("no use") { event Tick @id(300) {} }`)}}}.Load("a.rho")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := describe.Write(&out, s); err != nil {
		t.Fatal(err)
	}
	const noFields = "  OFFSET  SIZE  NAME       TYPE\n  0       1     (version)  u8 = 1\n"
	const want = `message station.v1.StopRequest: size 1, id 2 (0x0002)

message station.v1.StopResponse: size 1, id 3 (0x0003)

message station.v1.Telemetry: size 3, id 5172 (0x1434), from the event's name
  1       2     rpm        i16 @was("speed", "turns")

message station.v1.UpdateRequest: size 1, id 4 (0x0004), before an upload

message station.v1.UpdateResponse: size 1, id 5 (0x0005)

message station.v1.ReadLogRequest: size 1, id 6 (0x0006)

message station.v1.ReadLogResponse: size 1, id 7 (0x0007), after a download

message station.v1.Tick: size 1, id 300 (0x012C)

union station.v1.Target: size 6
  OFFSET  SIZE  NAME   TYPE
  0       4     (tag)  u32
  4       2     rpm    i16 = 1 @was("speed")

service station.v1.Motor: served by the node
  KIND    ID             NAME
  event   5172 (0x1434)  station.v1.Telemetry
  rpc     2 (0x0002)     station.v1.Stop
  upload  4 (0x0004)     station.v1.Update

service station.v1.Clock: served by the edge, deprecated: "no use"
  KIND   ID            NAME
  event  300 (0x012C)  station.v1.Tick
`
	if diff := testtext.Diff(want, strings.ReplaceAll(out.String(), noFields, "")); diff != "" {
		t.Error(diff)
	}
}
