package header_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/internal/testtext"
	"github.com/rules-rho/rules_rho/rho/schema/header"
)

func read(t *testing.T, text string) (header.Header, error) {
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"t.rho": text})
	return header.Read(filepath.Join(dir, "t.rho"))
}

func TestRead(t *testing.T) {
	for text, want := range map[string]header.Header{
		"":                            {},
		"message M { namespace: u8 }": {},
		"\uFEFFnamespace a.v1\r\n":    {Namespace: "a.v1"},
		"fn f() {}\nservice S @edge { event E {} }":                   {},
		"include \"b.rho\"\nservice S { event b.E rpc R { upload } }": {Includes: []string{"b.rho"}},
		"fn upload() {}\nvar event: u8 = 1":                           {Program: true},
		`include "b.rho" // include "c.rho"`:                          {Includes: []string{"b.rho"}},
		"include \"b.rho\"\nfn main() { \"x }":                        {Includes: []string{"b.rho"}, Program: true},
	} {
		got, err := read(t, text)
		if diff := testtext.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: error %v, difference %s", text, err, diff)
		}
	}
}

func TestReadNamesPlaceAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"namespace a.v1\nmessage M { x u8 }": "t.rho:2:",
		strings.Repeat(" ", 16<<20+1):        "16 MiB",
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestPrefix(t *testing.T) {
	for namespace, want := range map[string]string{"MotorBus.v2": "motor_bus_v2", "": "protocol"} {
		if got := header.Prefix(namespace); got != want {
			t.Errorf("Prefix(%q) = %q, want %q", namespace, got, want)
		}
	}
}
