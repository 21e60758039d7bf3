package catalog

import (
	"math"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/schema"
)

const source = `namespace a.v1
flags F: u64 { TOP = 0x8000000000000000 }
message P { x: f32  y: i8? }
union U { p: P = 1  n: i64 = 2 }
message M @id(1) { on: bool  f: F  u: U  list: P[<=2]  pair: i16[2]  s: string[4]  extensions { late: f64 } }
message MoveRequest @id(2) {}
message MoveResponse @id(3) {}
`

func load(t testing.TB) (*Catalog, *schema.Message) {
	t.Helper()
	s, err := schema.Loader{FS: fstest.MapFS{"a.rho": {Data: []byte(source)}}}.Load("a.rho")
	if err != nil {
		t.Fatal(err)
	}
	m, _ := s.Message("M")
	return New(s, "given"), m
}

func payload(t testing.TB, of *schema.Message) []byte {
	t.Helper()
	m := dynamic.New(of)
	err := m.UnmarshalJSON([]byte(`{"on":true,"f":["TOP"],"u":{"n":-2},"list":[{"x":"NaN","y":-3}],"pair":[1,-1],"s":"","late":2.5}`))
	if err != nil {
		t.Fatal(err)
	}
	wire, _ := m.MarshalBinary()
	return wire
}

func TestAProbeReadsWhatIsThere(t *testing.T) {
	c, m := load(t)
	wire := payload(t, m)
	wire[1] = 7 // Any byte but 0 is true.
	for path, want := range map[string]uint64{
		"on": 1, "f": 1 << 63, "u": 2, "u.n": 1<<64 - 2, "list[0].y": 1<<64 - 3, "pair[1]": 1<<64 - 1, "late": math.Float64bits(2.5),
	} {
		if got, ok := c.Probe("a.v1.M", path).Read(wire); !ok || got != want {
			t.Errorf("%s is %#x, %v; want %#x", path, got, ok, want)
		}
	}
	for _, path := range []string{"u.p.x", "u.p.y", "list[0].x", "list[1].x", "list[1].y", "late"} {
		if got, ok := c.Probe("a.v1.M", path).Read(wire[:m.MinWireSize()]); ok {
			t.Errorf("%s has no value, and gives %#x", path, got)
		}
	}
	for _, path := range []string{"", "s", "list", "list[2].x", "pair[2]", "on[0]", "on.x", "nothing", "u..n", "pair[-1]"} {
		if c.Probe("a.v1.M", path) != nil {
			t.Errorf("%q has a probe", path)
		}
	}
}

func TestAPairOfMessagesIsACall(t *testing.T) {
	if c, _ := load(t); len(c.Actions) != 1 || c.Action("a.v1.Move") == nil || c.Only(3).Role != Response {
		t.Errorf("the actions are %+v", c.Actions)
	}
}

func FuzzProbe(f *testing.F) {
	c, m := load(f)
	for _, path := range []string{"u.p.y", "list[1].y", "pair[99999]", "late"} {
		f.Add(path, payload(f, m))
	}
	f.Fuzz(func(t *testing.T, path string, wire []byte) {
		if p := c.Probe("a.v1.M", path); p != nil {
			if p.Read(wire); p.offset+p.size > m.WireSize() {
				t.Errorf("%q lies outside the message", path)
			}
		}
	})
}
