package wirejson_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/wirejson"
)

var everyF32 = flag.Bool("every-f32", false, "write every f32 from 1e-6 to 2^63, which takes two minutes")

// floatChecker returns a function that holds a float's text to strconv's.
func floatChecker(t *testing.T, scalar model.Scalar) func(value float64) {
	mapping, size := wirejson.For(scalar), 8*scalar.WireSize()
	var wire [8]byte
	var got, want []byte
	return func(value float64) {
		if binary.LittleEndian.PutUint64(wire[:], math.Float64bits(value)); size == 32 {
			value = float64(float32(value))
			binary.LittleEndian.PutUint32(wire[:], math.Float32bits(float32(value)))
		}
		format := byte('f')
		if magnitude := math.Abs(value); magnitude != 0 && (magnitude < 1e-6 || magnitude >= 1e21) {
			format = 'e'
		}
		got, want = mapping.AppendJSON(got[:0], wire[:]), strconv.AppendFloat(want[:0], value, format, -1, size)
		if string(got) != string(want) {
			t.Fatalf("the %s %s is written as %s", scalar, want, got)
		}
	}
}

func TestFloatsAreWrittenAsStrconvWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, scalar := range []model.Scalar{model.F32, model.F64} {
		check := floatChecker(t, scalar)
		for power := -30; power < 80; power++ {
			for _, near := range []float64{0, 1, -1, 1 + 0x1p-23, 1 - 0x1p-24, 1 + 0x1p-52, 1 - 0x1p-53, 1.5} {
				check(math.Ldexp(near, power))
				check(near * math.Pow10(power/3))
			}
		}
		for range rounds(50_000, 5_000_000) {
			check(math.Ldexp(random.Float64()-0.5, random.IntN(90)-25))
			check(float64(random.Uint64()>>random.IntN(64)) / math.Pow10(random.IntN(20)))
		}
	}
	for f, check := float32(1e-6), floatChecker(t, model.F32); *everyF32 && f < 1<<63; f = math.Nextafter32(f, 1<<64) {
		check(float64(f))
	}
}

func TestIntegersAreWrittenInFull(t *testing.T) {
	random, unsigned, signed := rand.New(rand.NewPCG(1, 2)), wirejson.For(model.U64), wirejson.For(model.I64)
	check := func(n uint64) {
		wire := binary.LittleEndian.AppendUint64(nil, n)
		if got, want := signed.AppendJSON(unsigned.AppendJSON(nil, wire), wire), fmt.Sprintf("%d%d", n, int64(n)); string(got) != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	check(1 << 63)
	for n, power := uint64(0), uint64(1); n < 20000; n, power = n+1, 10*power {
		for _, each := range []uint64{n, -n, n * 10001, power, power - 1, random.Uint64() >> (n % 64)} {
			check(each)
		}
	}
}

// quotedOneByOne is the rule for text, with no regard for speed.
func quotedOneByOne(text string) string {
	text, _, _ = strings.Cut(text, "\x00")
	var out strings.Builder
	for _, c := range text {
		switch {
		case c == '"' || c == '\\' || c == '\n':
			out.WriteString(strconv.Quote(string(c))[1:3])
		case c <= 0xFFFF && !unicode.IsGraphic(c):
			fmt.Fprintf(&out, `\u%04x`, c)
		default:
			out.WriteRune(c)
		}
	}
	return `"` + out.String() + `"`
}

// checkText writes text that fills its field, after a byte in a buffer of some capacity.
func checkText(t *testing.T, text string, capacity int) {
	t.Helper()
	got := wirejson.For(model.Text{Length: len(text)}).AppendJSON(append(make([]byte, 0, capacity), '['), []byte(text))
	if want := "[" + quotedOneByOne(text); string(got) != want {
		t.Fatalf("%q is written as %q, want %q", text, got, want)
	}
}

func TestOnlyGraphicCharactersAreWrittenAsTheyAre(t *testing.T) {
	mapping := wirejson.For(model.Text{Length: 6})
	// These are too long for their characters, half of a pair, and cut short.
	for _, bad := range []string{"\xC1\x81", "\xE0\x9F\x81", "\xED\xA0\x80", "\xE4\xB8"} {
		if got := mapping.AppendJSON(nil, []byte(bad+"\x00\x00\x00\x00")); string(got) != `"`+strings.Repeat("\uFFFD", len(bad))+`"` {
			t.Errorf("%q is written as %q", bad, got)
		}
	}
	for c := rune(0x80); c < 0x10400; c++ {
		// Each takes another way through the writer.
		for _, form := range []string{"%c\x00\x00\x00\x00", "é%c and more", "éééa%c and more", "%c左左左", "左%c左左"} {
			checkText(t, fmt.Sprintf(form, c), 64)
		}
	}
}

func TestMixedTextIsWrittenAsItsCharactersWouldBe(t *testing.T) {
	// The last are too long for their characters, half of a pair, cut short, and without a start.
	pieces := []string{"a", " ", "plain words, and many", `"`, `\`, "\n", "\x1b", "\x7f", "\x00", "ü", "мотор", "°", "\u00AD", "左の", "\u202E", "ก", "😀",
		"\xC1\x81", "\xE0\x9F\x81", "\xED\xA0\x80", "\xE4\xB8", "\xD0", "\x80", "\xFF"}
	random := rand.New(rand.NewPCG(1, 2))
	for range rounds(20_000, 1_000_000) {
		text := pieces[random.IntN(len(pieces))]
		for range random.IntN(12) {
			text += strings.Repeat(pieces[random.IntN(len(pieces))], 1+random.IntN(3))
		}
		checkText(t, text, random.IntN(2*len(text)+32))
	}
}

func TestEachByteOfTextIsWrittenAtEachPlace(t *testing.T) {
	const length = 67
	for c := range 256 {
		for at := range length {
			text := strings.Repeat("~", at) + string([]byte{byte(c)}) + strings.Repeat(" ", length-1-at)
			checkText(t, text, 2*length)
			checkText(t, "é"+text, 2*length)
		}
	}
}
