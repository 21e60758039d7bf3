package compat_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/compat"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
)

// The verdicts that are not the text of a finding on the wire.
const (
	passes       = "passes"
	breaksSource = "breaks source"
)

type verdicts map[string]struct{ before, after, want string }

func (cases verdicts) run(t *testing.T) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			all, wire := check(t, c.before, c.after, false), check(t, c.before, c.after, true)
			got := passes
			if len(wire) > 0 {
				got = "breaks the wire:\n" + wire.Error()
			} else if len(all) > 0 {
				got = breaksSource
			}
			if !strings.Contains(got, c.want) || len(all) < len(wire) {
				t.Errorf("got %s\nwant %s", got, c.want)
			}
		})
	}
}

// numbered declares an rpc whose ids are written.
func numbered(name string, id uint32) (rpc, ids string) {
	return fmt.Sprintf("rpc %s {}\n", name), fmt.Sprintf(" %s_REQUEST = %d %[1]s_RESPONSE = %[3]d", strings.ToUpper(name), id, id+1)
}

func rpcs(namespace string, ids map[string]uint32) string {
	text, values := "namespace "+namespace+"\n", ""
	for name, id := range ids {
		rpc, value := numbered(name, id)
		text, values = text+rpc, values+value
	}
	return text + "enum MessageId {" + values + " }\n"
}

func TestAnIDKeepsItsMeaning(t *testing.T) {
	type ids = map[string]uint32
	erase, derived := rpcs("a.v1", ids{"Erase": 1}), "namespace a.v1\nrpc Erase {}\n"
	const (
		short    = "namespace a.v1\nmessage A { x: u16 } enum MessageId { A = 1 }\n"
		repeated = "namespace a.v1\nmessage A { x: u16 } message Z {} enum MessageId { A = 1 Z = 1 }\n"
	)
	withB := func(old, fields string) string {
		return strings.Replace(old, "A = 1", "A = 1 B = 1", 1) + "message B { " + fields + " }"
	}
	verdicts{
		"a new rpc beside the old":   {erase, rpcs("a.v1", ids{"Erase": 1, "Ping": 1}), "a.v1.PingRequest takes the id 1 (0x0001) of a.v1.EraseRequest"},
		"a request on a response":    {erase, rpcs("a.v1", ids{"Erase": 1, "Ping": 2}), "a.v1.PingRequest takes the id 2 (0x0002) of a.v1.EraseResponse"},
		"in another namespace":       {erase, erase + "---" + rpcs("b.v1", ids{"Ping": 1}), "b.v1.PingRequest takes the id"},
		"in another version":         {erase, erase + "---" + rpcs("a.v2", ids{"Ping": 1}), passes},
		"beside the old one renamed": {erase, rpcs("a.v1", ids{"Wipe": 1, "Ping": 1}), "takes the id"},
		"the old one renumbered":     {erase, rpcs("a.v1", ids{"Erase": 3, "Ping": 1}), "PingRequest takes the id"},
		"the old one moved away":     {erase, rpcs("a.v1", ids{"Ping": 1}) + "---" + rpcs("b.v1", ids{"Erase": 3}), "PingRequest takes the id"},
		"a derived id, written":      {derived, rpcs("a.v1", ids{"Erase": 1, "Ping": derivedID("a.Erase")}), "PingRequest takes the id"},
		"a written id, derived":      {rpcs("a.v1", ids{"Ping": derivedID("a.Erase")}), rpcs("a.v1", ids{"Ping": 1}) + "rpc Erase {}", "EraseRequest takes the id"},
		"a message for an rpc":       {erase, "namespace a.v1\nmessage Ping {} enum MessageId { PING = 1 }", "a.v1.Ping takes the id"},
		"a first id that is taken":   {short + "message B { y: i16 }", withB(short, "y: i16"), "a.v1.B takes the id"},
		"two trade ids":              {rpcs("a.v1", ids{"Erase": 1, "Ping": 3}), rpcs("a.v1", ids{"Erase": 3, "Ping": 1}), "changed from 1"},
		"two trade ids, respelt":     {rpcs("a.v1", ids{"erase": 1, "ping": 3}), rpcs("b.v1", ids{"Erase": 3, "Ping": 1}), "changed from 1"},

		"longer, where old boards take a prefix": {short, withB(short, "y: u32"), "a.v1.B takes the id"},
		"longer, where they check the size":      {repeated, withB(repeated, "y: u32"), passes},
		"shorter, and it checks the size":        {short, withB(short, "y: u8"), passes},
		"shorter, and it takes a prefix":         {short, short + "---namespace b.v1\nmessage B {} enum MessageId { B = 1 }", "b.v1.B takes the id"},
		"twins that were there before":           {withB(short, "y: i16"), withB(short, "y: i16"), passes},

		"a rename":                 {erase, rpcs("a.v1", ids{"Wipe": 1}), breaksSource},
		"a move":                   {erase, rpcs("b.v1", ids{"Erase": 1}), breaksSource},
		"a rename that pins an id": {derived, rpcs("a.v1", ids{"Wipe": derivedID("a.Erase")}), breaksSource},
	}.run(t)
}

func TestARenameWithNothingInCommonWarns(t *testing.T) {
	text := func(name, field string) string {
		return fmt.Sprintf("rpc %s { request { %s } } enum MessageId { %s_REQUEST = 1 %[3]s_RESPONSE = 2 }", name, field, strings.ToUpper(name))
	}
	for field, want := range map[string]int{"": 1, "page: u8": 0} {
		var warnings diag.List
		options := compat.Options{WireOnly: true, Warn: func(list diag.List) { warnings = list }}
		err := compat.Check("old.json", descriptor.Of(load(t, text("Erase", field))), load(t, text("Ping", field)), options)
		if err != nil || len(warnings) != want {
			t.Errorf("with the field %q, got %v and the warnings %v", field, err, warnings)
		}
	}
}

func TestMembersArePairedAsSpelt(t *testing.T) {
	verdicts{
		"values":              {"enum Power { On = 1 Off = 0 }", "enum Power { ON = 0 OFF = 1 }", `"On" of Power, which generated code spells as it does "ON", changed from 1 to 0`},
		"values of two words": {"enum E { FastRun = 1 Idle = 0 }", "enum E { FAST_RUN = 0 Other = 1 }", "changed from 1 to 0"},
		"C's second spelling": {"enum E { I2C = 1 SPI = 2 }", "enum E { I2_C = 2 OTHER = 1 }", "changed from 1 to 2"},
		"fields in JSON":      {"message M { maxRPM: u8 minRPM: u8 }", "message M { min_rpm: u8 max_rpm: u8 }", "moved from offset"},
		"fields in Go":        {"message M { ch1: u8 ch2: u8 }", "message M { ch_2: u8 ch_1: u8 }", "moved from offset"},
		"Go and JSON differ":  {"message M { ch_1a: u8 b: u8 }", "message M { CH_1a: u8 ch1a: u8 }", "moved from offset"},
		"arms":                {"union U { go: u8 = 1 stop: u8 = 2 }", "union U { Stop: u8 = 1 Go: u8 = 2 }", "moved from tag"},
		"respelt in place":    {"enum Power { On = 1 Off = 0 }", "enum Power { OFF = 0 ON = 1 }", breaksSource},
	}.run(t)
}

func TestEnumNumbers(t *testing.T) {
	verdicts{
		"a first large value":  {"enum E { A = 0 }", "enum E { A = 0 B = 0x80000000 }", breaksSource},
		"a second large value": {"enum E { A = 0x80000000 }", "enum E { A = 0x80000000 B = 0xFFFFFFFF }", passes},
		"a second name gone":   {"enum E { A = 1 B = 1 }", "enum E { A = 1 }", breaksSource},
		"a first name gone":    {"enum E { A = 1 B = 1 }", "enum E { B = 1 }", breaksSource},
		"two names become one": {"enum E { A = 1 B = 1 }", "enum E { C = 1 }", breaksSource},
		"both names gone":      {"enum E { A = 1 B = 1 C = 2 }", "enum E { C = 2 }", "was removed"},
		"one name renumbered":  {"enum E { A = 1 B = 1 }", "enum E { A = 1 B = 2 }", "changed from 1 to 2"},
	}.run(t)
}

func TestTypesThatStandIn(t *testing.T) {
	const types = `enum Unsigned { A = 0xFFFFFFFF } enum Signed { A = -1 } enum Signed2 { A = -1 } enum Other { B = -1 }
message P { x: u8 e: Signed } message P2 { x: u8 e: Signed2 } message Swapped { e: Signed x: u8 }
union U { p: P = 1 } union U2 { p: P2 = 1 } union Retagged { p: P = 2 }
`
	cases := verdicts{
		"two types merged": {
			"message A { x: u8 } message B { x: u8 } message M { a: A b: B }", "message A { x: u8 } message M { a: A b: A }", breaksSource},
		"a merged type with an id": {
			"message A {} message B {} message M { b: B } enum MessageId { B = 1 }", "message A {} message M { b: A } enum MessageId { B = 1 }", "was removed"},
		"a new copy with new names": {
			"message A { x: u8 } message M { a: A }", "message A { x: u8 } message B { y: u8 } message M { a: B }", breaksSource},
		"a copy of another version": {
			"namespace a.v1\nmessage A {} message M { a: A }",
			"namespace a.v1\ninclude \"1.rho\"\nmessage A {} message M { a: B }---namespace b.v2\nmessage B {}", "changed from"},
		"an enum gives way to its integer": {"enum E { A = 1 } message M { e: E }", "message M { e: i32 }", breaksSource},
	}
	for edit, want := range map[string]string{
		"u32 Unsigned": breaksSource, "Unsigned u32": breaksSource, "i32[<=2] Signed[<=2]": breaksSource,
		"P P2": breaksSource, "U[2] U2[2]": breaksSource, "Signed Signed2": breaksSource,
		"u32 Signed": "changed from", "i32 Unsigned": "changed from", "f32 Signed": "changed from", "Signed Other": "changed from",
		"P Swapped": "changed from", "U Retagged": "changed from", "P[2] P2[3]": "changed from", "P U": "changed from",
	} {
		was, now, _ := strings.Cut(edit, " ")
		cases[edit] = struct{ before, after, want string }{types + "message M { f: " + was + " }", types + "message M { f: " + now + " }", want}
	}
	cases.run(t)
}

func TestACopyWithExponentiallyManyPaths(t *testing.T) {
	text := "message A0 {} message B0 {}\n"
	for i := range 60 {
		text += fmt.Sprintf("union A%d { a: A%d = 1  b: A%[2]d = 2 } union B%[1]d { a: B%[2]d = 1  b: B%[2]d = 2 }\n", i+1, i)
	}
	verdicts{"": {text + "message M { f: A60 }", text + "message M { f: B60 }", breaksSource}}.run(t)
}
