package wirejson_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
	_ "github.com/rules-rho/rules_rho/internal/testenv" // It sets -short under Bazel.
	"github.com/rules-rho/rules_rho/rho/internal/wire/wirejson"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// readers has both ways to read one message.
type readers struct {
	wirejson.Mapping
	wire []byte
}

func readersOf(message *schema.Message) readers {
	return readers{wirejson.For(message), make([]byte, message.WireSize())}
}

// agree requires that whatever the quick reader takes, the other takes with the same bytes.
func (r readers) agree(t *testing.T, text []byte) (quick, right bool) {
	t.Helper()
	want, err := r.ParseByTokens(text)
	if quick = r.ParseQuickly(r.wire, text); quick && (err != nil || !bytes.Equal(r.wire, want)) {
		t.Fatalf("%q was quickly read as %x; want %x, %v", text, r.wire, want, err)
	}
	return quick, err == nil
}

func rounds(short, long int) int {
	if testing.Short() {
		return short
	}
	return long
}

// mutate makes one slip.
func mutate(r *rand.Rand, text []byte) []byte {
	const bytesOfJSON = "{}[],:\"\\ \n-+.eE0019ul=\x00\x7f\x80\xc3"
	at, other := r.IntN(len(text)), r.IntN(len(text))
	switch slip := []byte{bytesOfJSON[r.IntN(len(bytesOfJSON))]}; r.IntN(5) {
	case 0:
		return slices.Concat(text[:at], slip, text[at:])
	case 1:
		return slices.Concat(text[:at], slip, text[at+1:])
	case 2:
		return slices.Concat(text[:at], text[at+1:])
	case 3:
		return text[:at]
	}
	return slices.Concat(text[:at], text[other:])
}

func TestBothReadersAgreeOnRandomSchemas(t *testing.T) {
	for seed := range uint64(rounds(10, 150)) {
		random, s, files := rand.New(rand.NewPCG(seed, 1)), rs.New(seed), fstest.MapFS{}
		for name, text := range s.Sources() {
			files[name] = &fstest.MapFile{Data: []byte(text)}
		}
		loaded, err := schema.Loader{FS: files}.Load(s.Root().Path)
		if err != nil {
			t.Fatal(err)
		}
		for _, kind := range s.Types(rs.Message) {
			message, err := loaded.Message(kind.FullName())
			if err != nil {
				t.Fatal(err)
			}
			r := readersOf(message)
			for range 3 {
				good, bad := rs.JSON(random, kind, rs.NewValue(random, kind))
				r.agree(t, bad)
				if quick, _ := r.agree(t, good); !quick {
					t.Fatalf("seed %d: %s was not read quickly", seed, good)
				}
				var indented bytes.Buffer
				inOrder := r.AppendJSON(nil, r.wire)
				if err := json.Indent(&indented, inOrder, "\r", "\t "); err != nil {
					t.Fatal(err)
				}
				for _, text := range [][]byte{good, inOrder, indented.Bytes()} {
					if quick, _ := r.agree(t, text); !quick {
						t.Fatalf("seed %d: %s was not read quickly", seed, text)
					}
					for range min(20, 5000/len(text)) {
						r.agree(t, mutate(random, text))
					}
				}
			}
		}
	}
}

var everyForm = []struct{ fieldType, json string }{
	{"u8[4]", `[250.0, 2.5e1, -0, 0.0E+9]`},
	{"u64[3]", `[18446744073709551615, "18446744073709551615", 1e19]`},
	{"i64[2]", `[-9223372036854775808, "-9223372036854775808"]`},
	{"f32[5]", `["NaN", "-Infinity", 1e-45, 0.10000000149011612, -0]`},
	{"f64[3]", `["Infinity", 1.7976931348623157e308, -2.2250738585072014e-308]`},
	{"string[40]", `"é\u00E9\ud83d\ude00\ud800x\udc00\"\\\/\b\f\n\r\t` + "\x7f\uFFFD\""},
	{"Mode[2]", `["FAULT", "\u0049DLE"]`},
	{"Huge[2]", `["TOP", "12"]`},
	{"Faults[3]", `[[ ], "DRY", ["HOT" , "STALLED"]]`},
	{"u8[<=5]", `"+\/8="`},
	{"Open[4]", `[null, {"small":1}, {"7":[1]}, {"8":"AQI="}]`},
	{"Grown", `{"hours":2, "tuned":[{}, {"gain":1,"inlet":null}], "\u0061":1}`},
	{"Pair?", `{"on":true,"motor_id":1}`},
}

func TestEveryFormIsReadWithNoAllocation(t *testing.T) {
	for _, c := range everyForm {
		r, text := readersOf(messageOf(t, c.fieldType)), []byte("\uFEFF {\"v\" : "+c.json+" }\r\n")
		if quick, _ := r.agree(t, text); !quick || testing.AllocsPerRun(5, func() { r.ParseQuickly(r.wire, text) }) > 0 {
			t.Errorf("%s %s allocates", c.fieldType, c.json)
		}
		random := rand.New(rand.NewPCG(1, 1))
		for range rounds(1000, 20000) {
			r.agree(t, mutate(random, text))
		}
	}
}

func TestAVeryWideMessageInAnyOrder(t *testing.T) {
	for _, width := range []int{64, 65, 4096, 4097} {
		fields, keys := "u8", []string{`"v":1`}
		for i := 1; i < width; i++ {
			fields, keys = fields+fmt.Sprintf(" f%d: u8", i), append(keys, fmt.Sprintf(`"f%d":%d`, i, i%256))
		}
		slices.Reverse(keys[1:])
		r := readersOf(messageOf(t, fields))
		for i, given := range [][]string{keys, keys[:width-1], append(keys, keys[0]), append(keys, keys[1])} {
			if _, right := r.agree(t, []byte("{"+strings.Join(given, ",")+"}")); right != (i == 0) {
				t.Errorf("case %d of %d fields: %v", i, width, right)
			}
		}
	}
}

func TestBothReadersAgreeOnNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 3))
	for _, scalar := range strings.Fields("u8 i8 u16 i16 u32 i32 u64 i64 f32 f64") {
		r := readersOf(messageOf(t, scalar+"[<=2]"))
		try := func(format string, args ...any) {
			number := fmt.Sprintf(format, args...)
			for _, text := range []string{number, "-" + number, `"` + number + `"`} {
				r.agree(t, []byte(`{"v":[`+text+`]}`))
				r.agree(t, []byte(`{"v":[`+text+`,0]}        `))
			}
		}
		for power := range 70 {
			for _, near := range []int64{-1, 0, 1} {
				n := new(big.Int).Add(new(big.Int).Lsh(big.NewInt(1), uint(power)), big.NewInt(near))
				try("%v", n)
				try("%v.0", n)
				try("%v0e-1", n)
			}
		}
		for range rounds(300, 30000) {
			try("%d.%de%d", random.Uint64()>>random.IntN(64), random.Uint32()>>random.IntN(33), random.IntN(60)-30)
			try("%d%d", 1+random.IntN(40), random.Uint64N(1e19))
			try("%de%d", random.Uint64()>>random.IntN(64), random.IntN(60)-30)
			try("%d.5", 1<<52+random.Uint64N(1<<52))
			// These lie at, or all but at, the middle between two f32s.
			f := float32(math.Ldexp(random.Float64(), random.IntN(80)-30))
			try("%.*g", 8+random.IntN(10), (float64(f)+float64(math.Nextafter32(f, 0)))/2)
		}
	}
}

// FuzzQuickReader holds the two readers together.
func FuzzQuickReader(f *testing.F) {
	var all []readers
	for i, c := range everyForm {
		all = append(all, readersOf(messageOf(f, c.fieldType)))
		f.Add(uint8(i), []byte(`{"v":`+c.json+`}`))
	}
	f.Fuzz(func(t *testing.T, which uint8, text []byte) { all[int(which)%len(all)].agree(t, text) })
}
