package descriptor_test

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/internal/testtext"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/compat"
	"github.com/rules-rho/rules_rho/rho/internal/evolve/descriptor"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// secondFormat is what users commit. It is never rewritten.
func secondFormat(t testing.TB) (text []byte, pump *schema.Schema) {
	t.Helper()
	text, err := os.ReadFile("testdata/format2.json")
	if err != nil {
		t.Fatal(err)
	}
	if pump, err = (schema.Loader{}).Load("testdata/pump.rho"); err != nil {
		t.Fatal(err)
	}
	return text, pump
}

func TestWritesTheSecondFormat(t *testing.T) {
	text, pump := secondFormat(t)
	if diff := testtext.Diff(string(text), string(descriptor.Of(pump).JSON())); diff != "" {
		t.Error(diff)
	}
}

func TestTheSecondFormatKeepsOpening(t *testing.T) {
	text, pump := secondFormat(t)
	respelt := strings.NewReplacer(`0.1`, `1.0e-1`, `é`, `\u00e9`, "\n", "\r\n", `"format": 2,`, `"format": 2, "later": [],`).Replace(string(text))
	for _, saved := range []string{string(text), respelt} {
		old, err := descriptor.Parse("old.json", []byte(saved))
		if err != nil {
			t.Fatal(err)
		}
		if diff := testtext.Diff(string(text), string(old.JSON())); diff != "" {
			t.Error(diff)
		}
		if err := compat.Check("old.json", old, pump, compat.Options{}); err != nil {
			t.Error(err)
		}
	}
}

func TestAnyNewConstructInAnyFileGivesTheSecondFormat(t *testing.T) {
	for text, want := range map[string]int{
		"message flags { reserved: u8  extensions: u8  unit: u8 }": 1,
		"enum E: i32 { A = 1 }":                                     2,
		"flags F: u8 { A = 1 }":                                     2,
		"message M { a: u8? }":                                      2,
		"message M { a: u8 = 0 }":                                   2,
		"message M { reserved 1 }":                                  2,
		"union U { a: u8 = 1  reserved 1 }":                         2,
		"rpc R { error { extensions {} } }":                         2,
		"message M @id(1) {}":                                       2,
		`const N: u8 = 1 @unit("s")`:                                2,
		"service event { rpc upload { request { download: u8 } } }": 1,
		"service S { event E {} }":                                  2,
		"rpc R { upload }":                                          2,
		"rpc R { download }":                                        2,
		"service S @edge {}":                                        2,
		`enum E { A = 1 @was("B") }`:                                2,
	} {
		s, err := schema.Loader{FS: fstest.MapFS{"a.rho": {Data: []byte("include \"b.rho\"\nmessage Top {}")}, "b.rho": {Data: []byte(text)}}}.Load("a.rho")
		if err != nil {
			t.Fatal(err)
		}
		if got := descriptor.Of(s).Format; got != want {
			t.Errorf("%s: got format %d, want %d", text, got, want)
		}
	}
}

func TestRefusesADamagedSecondFormat(t *testing.T) {
	text, _ := secondFormat(t)
	for _, c := range [][3]string{
		{`"type": "u8",` + "\n" + `          "c_name"`, `"type": "f32", "c_name"`, `in pump.v1.Mode, "f32" is no type for its values`},
		{`"number": 2, "dep`, `"number": 256, "dep`, `value "PRIME": 256 is no u8`},
		{`"number": 9223372036854775808`, `"number": -1`, "-1 is no u64"},
		{`"default": 0.1`, `"default": "0.1"`, `in pump.v1.Status, "flow": its default: "0.1" is no f32`},
		{`"default": 0.1`, `"default": 1e999999999`, "is no f32"},
		{`"default": 0.1`, `"default": -1`, "its default is outside its range"},
		{`"default": false`, `"default": 0`, "0 is no bool"},
		{`"default": "é`, `"default": "far too long`, "is no string[8]"},
		{`"unit": "°C"`, `"default": 1`, `"i16[<=2]?" has none`},
		{`"low": 0,`, `"low": 81,`, "its range is empty"},
		{`"low": 0,`, ``, "its range: a value is missing"},
		{`"default": false`, `"range": {}`, `"bool" has no range`},
		{`"i16[<=2]?"`, `"i16[<=2]"`, `7 is not the size of "i16[<=2]"`},
		{`"i16[<=2]?"`, `"i16[<=2"`, "is not the size"},
		{`{ "offset": 10, "size": 3 }`, `{ "offset": 10, "size": 2 }`, `"flow" has the offset 13, and what is before it ends at 12`},
		{`{ "offset": 36, "size": 4 }`, `{ "offset": 36, "size": 4 }, { "offset": 1, "size": 9 }`, "at offset 1 are no gap"},
		{`"size": 73`, `"size": 74`, "the size is 74, and the fields end at 73"},
		{`"min_size": 40,`, ``, `"min_size" is 0`},
		{`"extension": true, "default": false`, `"default": false`, `"primed" follows an extension`},
		{`"reserved": 8`, `"reserved": 9`, "in pump.v1.Target, the size is 12"},
		{`"tag": 2`, `"tag": 1`, `the tag of "flow" is not above 1`},
	} {
		damaged := bytes.Replace(text, []byte(c[0]), []byte(c[1]), 1)
		if _, err := descriptor.Parse("old.json", damaged); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %s", c[1], err, c[2])
		}
	}
}

// FuzzParse requires that whatever opens is written back as text that opens the same, and can be compared with any schema.
func FuzzParse(f *testing.F) {
	second, pump := secondFormat(f)
	f.Add(second)
	f.Add(bytes.Replace(second, []byte(`"format": 2`), []byte(`"format": 1`), 1))
	f.Add(readFirstFormat(f))
	f.Add([]byte(`{"format": 1, "namespaces": [{"name": "pump.v1", "version": 1, "messages": [{"name": "Status", "min_size": -1,
		"reserved": [{"offset": 9, "size": -9}], "fields": [{"name": "target", "type": "pump.v1.Status", "extension": true}]}]}]}`))
	services, station := withServices(f)
	f.Add(services)
	f.Add([]byte(strings.NewReplacer(`"format": 2`, `"format": 1`, `.Tick"`, `.Mode"`, `.GetTime"`, `.Gone"`, `"OFF"`, `"", "]"`).Replace(string(services))))
	schemas := []*schema.Schema{pump, rover(f), station}
	f.Fuzz(func(t *testing.T, text []byte) {
		old, err := descriptor.Parse("old.json", text)
		if err != nil {
			return
		}
		again, err := descriptor.Parse("again.json", old.JSON())
		if err != nil || !bytes.Equal(again.JSON(), old.JSON()) {
			t.Fatalf("got %v, from\n%s", err, old.JSON())
		}
		for _, s := range schemas {
			if compat.Check("old.json", old, s, compat.Options{}) == nil {
				if err := compat.Check("old.json", old, s, compat.Options{WireOnly: true}); err != nil {
					t.Fatalf("only the check of the wire failed: %v", err)
				}
			}
		}
	})
}
