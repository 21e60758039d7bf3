package dynamic_test

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"net"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/rho/schema"
)

var pump = must(schema.Load("testdata/pump.rho"))

func unhex(text string) []byte { return must(hex.DecodeString(strings.ReplaceAll(text, " ", ""))) }

func TestAMessageThatGrewIsReadAtEachOfItsSizes(t *testing.T) {
	const old, shown = "01 01 8300 0000c03f 01feff aaaaaaaa ", "{mode: RUN, faults: DRY|HOT|0x80, flow: 1.5 ml/s, inlet: -2 kPa, "
	for input, want := range map[string]string{
		old:                      shown + "limit: 80, hours: none}",
		old + "07":               shown + "limit: 7, hours: none}",
		old + "07 0109000000":    shown + "limit: 7, hours: 9}",
		old + "07 00ffffffff 99": shown + "limit: 7, hours: none}",
		old + "07 0109":          "Status.hours: the input is too short: it has 18 bytes, and ends within this field",
		old + "07 0209000000":    "Status.hours: " + dynamic.ErrTag.Error() + " 2, where an optional value has 0 or 1",
		old[:len(old)-3]:         "Status: the input is too short: it has 14 bytes, and needs 15",
	} {
		m := dynamic.New(must(pump.Message("Status")))
		before, got := hexOf(m), ""
		if err := m.UnmarshalBinary(unhex(input)); err == nil {
			got = m.String()
		} else if got = err.Error(); hexOf(m) != before {
			t.Errorf("%s changed the message", input)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", input, got, want)
		}
	}
	m := must(dynamic.NewDecoder(pump).Decode(link.Frame{MsgID: 0x0210, Payload: unhex(old + "07 00ffffffff")}))
	if want := "010183000000c03f01feff00000000070000000000"; hexOf(m) != want {
		t.Errorf("it is written as %s, want %s", hexOf(m), want)
	}
}

func TestDefaults(t *testing.T) {
	status := must(pump.Message("Status"))
	if got, want := hexOf(dynamic.NewDefault(status)), "010000000000000000000000000000500000000000"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if limit := must(dynamic.New(status).Get("limit")); limit != uint8(0) {
		t.Errorf("New gives the limit %v", limit)
	}
}

func TestSetAndGetTheNewTypes(t *testing.T) {
	for _, c := range []struct {
		message, path string
		value         any
		want          string
	}{
		{"Status", "faults", "DRY | STALLED|0x80", "DRY|STALLED|0x80"},
		{"Status", "faults", []string{"HOT"}, "HOT"},
		{"Status", "faults", 0, "0"},
		{"Status", "faults", "DRY|HOTT", `Status.faults: "HOTT" is not a value of pump.v1.Faults; did you mean "HOT"?`},
		{"Status", "mode", 256, "Status.mode: 256 is out of range for u8"},
		{"Status", "inlet", -7, "-7"},
		{"Status", "inlet", nil, "<nil>"},
		{"Plan", "wide", uint64(math.MaxUint64 - 1), "18446744073709551614"},
		{"Plan", "wide", "TOP", "TOP"},
		{"Plan", "trim", -1, "DOWN"},
		{"Plan", "spare.level", 1, "1"},
		{"Plan", "spare", map[string]any{}, "{level: 0.5}"},
		{"Plan", "gains[1]", 3, "3"},
		{"Plan", "order", dynamic.Arm{Name: "7", Value: []byte{1, 2}}, "{7 [1 2 0 0 0 0]}"},
		{"Plan", "order", dynamic.Arm{Name: "2", Value: []byte{1}}, `Plan.order: the tag 2 is that of the arm "rate"; give it by name`},
	} {
		m := dynamic.New(must(pump.Message(c.message)))
		err := m.Set(c.path, c.value)
		got := fmt.Sprint(err)
		if err == nil {
			value := must(m.Get(c.path))
			if got = fmt.Sprint(value); m.Set(c.path, value) != nil {
				t.Errorf("%s does not take back %v", c.path, value)
			}
		}
		if got != c.want {
			t.Errorf("%s = %v: got %s, want %s", c.path, c.value, got, c.want)
		}
	}
	if _, err := dynamic.New(must(pump.Message("Plan"))).Get("spare.level"); fmt.Sprint(err) != "Plan.spare: it is absent" {
		t.Errorf("got %v", err)
	}
}

func TestAnOpenUnionKeepsWhatItDoesNotKnow(t *testing.T) {
	wire := "01" + "0000000000000000" + "00" + "0000" + strings.Repeat("00", 10) + "07000000010203040506" + strings.Repeat("00", 9)
	m := dynamic.New(must(pump.Message("Plan")))
	if err := m.UnmarshalBinary(unhex(wire)); err != nil || hexOf(m) != wire || !strings.Contains(m.String(), "order: {7: 0x010203040506}") {
		t.Errorf("got %s, which is %s: %v", m, hexOf(m), err)
	}
}

func TestValidateNamesTheField(t *testing.T) {
	for text, want := range map[string]string{
		`"steps": [{"level": 0.1}], "order": {"7": [9]}, "gains": [1, 9]`: "",
		`"steps": [{}, {"level": "NaN"}], "order": null`:                  "Plan.steps[1].level: %v: it is NaN, and must be from 0.1 to 1",
		`"steps": [], "order": {"rate": -6}`:                              "Plan.order.rate: %v: it is -6, and must be from -5 to 5",
		`"steps": [], "order": {"step": {"level": 2}}`:                    "Plan.order.step.level: %v: it is 2, and must be from 0.1 to 1",
		`"steps": [], "order": null, "spare": {"level": 0}`:               "Plan.spare.level: %v: it is 0, and must be from 0.1 to 1",
		`"steps": [], "order": null, "gains": [1, 10]`:                    "Plan.gains[1]: %v: it is 10, and must be from 1 to 9",
	} {
		m := dynamic.New(must(pump.Message("Plan")))
		if err := m.UnmarshalJSON([]byte(`{"wide": 0, "trim": 0, ` + text + "}")); err != nil {
			t.Fatal(err)
		}
		err := m.Validate()
		if want == "" && err != nil || want != "" && (!errors.Is(err, dynamic.ErrRange) || err.Error() != fmt.Sprintf(want, dynamic.ErrRange)) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestAValueOutOfRangeNeverReachesAHandler(t *testing.T) {
	dose, handled := must(pump.RPC("Dose")), make(chan any, 3)
	var mux link.Mux
	dynamic.Handle(&mux, dose, func(_ context.Context, request, _ *dynamic.Message) error {
		handled <- must(request.Get("ml"))
		return nil
	})
	near, far := net.Pipe()
	node, edge := link.NewConn(far, link.Options{Mux: &mux}), link.NewConn(near, link.Options{})
	defer node.Close()
	defer edge.Close()

	request := dynamic.New(dose.Request)
	if _, err := dynamic.Call(t.Context(), edge, dose, request); !errors.Is(err, dynamic.ErrRange) || !strings.Contains(err.Error(), "DoseRequest.ml") || node.Stats().Received > 0 {
		t.Errorf("the client gives %v", err)
	}
	var failure *link.CallError
	if _, err := edge.Call(t.Context(), dose.Request.ID, dose.Response.ID, unhex("01 f501")); !errors.As(err, &failure) || failure.Code != link.CodeInvalidArg {
		t.Errorf("the node gives %v", err)
	}
	_ = request.Set("ml", 500)
	if response, err := dynamic.Call(t.Context(), edge, dose, request); err != nil || response.String() != "{left: 7}" || len(handled) != 1 || <-handled != uint16(500) {
		t.Errorf("got %v and %v", response, err)
	}
}
