package descriptor_test

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/internal/testtext"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/compat"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// withServices is what users commit. It is never rewritten.
func withServices(t testing.TB) (text []byte, station *schema.Schema) {
	t.Helper()
	text, err := os.ReadFile("testdata/services.json")
	if err != nil {
		t.Fatal(err)
	}
	if station, err = (schema.Loader{}).Load("testdata/station.rho"); err != nil {
		t.Fatal(err)
	}
	return text, station
}

func checkRoundTrip(t *testing.T, text []byte, s *schema.Schema) {
	t.Helper()
	old, err := descriptor.Parse("old.json", text)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range []*descriptor.Descriptor{old, descriptor.Of(s)} {
		if diff := testtext.Diff(string(text), string(d.JSON())); diff != "" {
			t.Fatal(diff)
		}
	}
	if err := compat.Check("old.json", old, s, compat.Options{}); err != nil {
		t.Fatal(err)
	}
}

func TestServicesAndFormerNamesAreWrittenAndRead(t *testing.T) {
	text, station := withServices(t)
	checkRoundTrip(t, text, station)
}

func TestRandomServicesAreWrittenAndRead(t *testing.T) {
	for seed := range uint64(40) {
		random, files := randschema.NewWith(seed, randschema.Options{Services: true, FormerNames: true}), fstest.MapFS{}
		for path, text := range random.Sources() {
			files[path] = &fstest.MapFile{Data: []byte(text)}
		}
		s, err := schema.Loader{FS: files}.Load(random.Root().Path)
		if err != nil {
			t.Fatal(err)
		}
		checkRoundTrip(t, descriptor.Of(s).JSON(), s)
	}
}

func TestRefusesDamagedServicesAndFormerNames(t *testing.T) {
	text, _ := withServices(t)
	const last = "\"station.v1.Tick\"\n"
	for _, c := range [][3]string{
		{`"transfer": "upload"`, `"transfer": "both"`, `in station.v1.Update, the transfer "both" is neither`},
		{`"transfer": "upload"`, `"transfer": true`, "unexpected bool"},
		{`"name": "Motor",`, `"name": "Motor", "edge": true,`, `in station.v1.Motor, the rpc "station.v1.ReadLog" has a transfer`},
		{`"station.v1.GetTime"`, `"station.v1.Gone"`, `the rpc "station.v1.Gone" is not declared`},
		{last, `"station.v1.Gone"`, `in station.v1.Clock, the event "station.v1.Gone" is no message with an id`},
		{last, `"station.v1.Mode"`, "is no message with an id"},
		{last, `"station.v1.GetTimeRequest"`, "or is an rpc's"},
		{`"id": 8,`, ``, "is no message with an id"},
		{last, `"station.v1.Fault"`, `"station.v1.Fault" is both the edge's and the node's`},
		{`"OFF"`, `"RUN"`, `in station.v1.Mode, the former name "RUN"`},
		{`"turnsPerMinute"`, `"speed"`, `in station.v1.Telemetry, the former name "speed"`},
		{`[ "speed" ]`, `[ "" ]`, `in station.v1.Target, the former name ""`},
		{`[ "speed" ]`, `"speed"`, "unexpected string"},
	} {
		damaged := bytes.Replace(text, []byte(c[0]), []byte(c[1]), 1)
		if _, err := descriptor.Parse("old.json", damaged); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %s", c[1], err, c[2])
		}
	}
}
