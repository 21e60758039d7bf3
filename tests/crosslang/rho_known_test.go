package crosslang_test

import (
	"bytes"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rules-rho/rules_rho/internal/plainframe"
	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/internal/rhotogo"
)

func generateRho(t *testing.T, schema string) map[string]string {
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"schema.rho": schema})
	return map[string]string{"protocol.rho": rhotogo.Generate(t, filepath.Join(dir, "schema.rho"))}
}

func TestRhoFraming(t *testing.T) {
	t.Parallel()
	var claims rhotogo.Claims
	run := func(length int) []byte { return bytes.Repeat([]byte{0x81, 0xFF, 7}, length)[:length] }
	for _, length := range []int{0, 1, 253, 254, 255, 508} {
		stuffed := bytes.TrimSuffix(plainframe.AppendStuffed(nil, run(length)), []byte{0})
		claims.Addf("R_protocol_cobs_encode(%q) == %q && R_protocol_cobs_decode(%[2]q) == %[1]q", run(length), stuffed)
		if length > 0 && length%254 == 0 {
			claims.Addf("R_protocol_cobs_decode(%q) == %q", stuffed[:len(stuffed)-1], run(length))
		}
	}
	// With the check, the last runs of these are 253, 254, 255 and 508 bytes long.
	payloads := [][]byte{nil, run(251), run(252), run(253), run(500), make([]byte, 300), run(65535)}
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		payloads = append(payloads, slices.Concat(run(random.IntN(20)), make([]byte, random.IntN(3)), run(random.IntN(300))))
	}
	for _, payload := range payloads {
		frame := plainframe.Frame(0xFEDC, 0xBA98, payload)
		claims.AddFrame("protocol", 0xFEDC, 0xBA98, payload, frame)
		changed := slices.Clone(frame[:len(frame)-1])
		changed[random.IntN(len(changed))] = byte(random.IntN(256))
		for _, damaged := range [][]byte{changed, frame[:random.IntN(len(frame))], frame} {
			_, _, _, ok := plainframe.Unframe(nil, damaged)
			claims.Addf("R_protocol_unframe(%q).R_ok == %v", damaged, ok)
		}
	}
	claims.Addf(`R_protocol_unframe(R_protocol_frame(0, 1, "a")) == R_TransportFrame{}`)
	claims.Addf(`R_protocol_frame(1, 1, string(make([]byte, 65536))) == ""`)
	claims.Addf(`R_protocol_cobs_decode("\x03a") == "" && R_protocol_cobs_decode("\x02a\x00") == ""`)
	claims.Check(t, generateRho(t, "message M {}"), "protocol.rho")
}

// These are the cases in which C and Go fail or cannot be asked, so random trials leave them out.
func TestRhoWritesWithoutErrors(t *testing.T) {
	t.Parallel()
	rhotogo.Claims{
		`R_text_marshal(R_Text{"abcde"}) == "\x01abc"`,
		`R_text_marshal(R_Text{"a\x00c"}) == "\x01a\x00\x00"`,
		`R_few_marshal(R_Few{R_List2_u8{3, [2]uint8{7, 8}}}) == "\x01\x03\x00\x07\x08"`,
		`R_few_marshal(R_Few{R_List2_u8{1, [2]uint8{7, 8}}}) == "\x01\x01\x00\x07\x00"`,
		`R_either_marshal(R_Either{9, ""}) == "\x09\x00\x00\x00\x00\x00"`,
		`R_either_as_b(R_either_from_a(7)) == 0`,
		`func() bool {
			var m R_Huge
			want := []byte{1}
			for i := range m.R_words {
				m.R_words[i] = uint64(i)
				want = append(want, byte(i), byte(i>>8), 0, 0, 0, 0, 0, 0)
			}
			return R_huge_marshal(m) == string(want) && R_huge_unmarshal(string(want)) == m
		}()`,
	}.Check(t, generateRho(t, `message Text { t: string[3] }  message Few { f: u8[<=2] }
		union Either { a: u8 = 1  b: u16 = 2 }  message Huge { words: u64[65535] }`), "protocol.rho")
}

func TestTheProgramInTheManual(t *testing.T) {
	t.Parallel()
	blocks := testenv.CodeBlocks(t, "../../docs/rho.md", "rho")
	if len(blocks) != 2 {
		t.Fatal("docs/rho.md should show a schema and a program")
	}
	sources := generateRho(t, blocks[0])
	sources["main.rho"] = blocks[1]
	// Version 1, the tag 2, and 1.5.
	request := []byte{1, 2, 0, 0, 0, 0, 0, 0xC0, 0x3F}
	var claims rhotogo.Claims
	claims.Addf("R_set_speed(1.5) == %q", plainframe.Frame(0x0201, 0, request))
	claims.Addf("R_speed_in(%q) == 1.5", bytes.TrimSuffix(plainframe.Frame(0x0201, 0, request), []byte{0}))
	claims.Addf(`R_speed_in("noise") == 0`)
	claims.Check(t, sources, "main.rho")
}

func TestRhoEscapesWhatItsCompilerCannotTake(t *testing.T) {
	t.Parallel()
	rhotogo.Claims{
		`R_m_marshal(R_M{R_type_field_field: 1, R_type_field: 2, R_range_field: 3, R_map_field: 4, R_long_field: 5, R_ch1: 6, R_ch_1_field: 7,
			R_field_9lives: 8, R_x_field: 9, R_NULL_field: 10, R_field: 11}) == "\x01\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b"`,
		`R_kept_marshal(R_Kept{R_step_: 1, R_set_point: 2, R_setpoint: 3, R__type: 4, R_long_: 5, R_bool: 6}) == "\x01\x01\x02\x03\x04\x05\x06"`,
		`R_response_marshal(R_Response_struct{R_List1_Request{1, [1]R_Request_struct{{7}}}}) == "\x01\x01\x00\x01\x07"`,
		`R_range_as_a(R_range_from_a(R_long_struct{7})) == R_long_struct{7} && R_range_marshal(R_range_struct{})[0] == 0`,
		`R_transport_frame_marshal(R_TransportFrame_struct{}) + R_main_marshal(R_main_struct{}) == "\x01\x01"`,
		`R_pin1_marshal(R_Pin1{7}) + R_pin_1_marshal_fn(R_Pin_1_struct{}) == "\x01\x07\x01"`,
		`R_holder_from_a(R_value{7}).R_arm == "\x01\x07"`,
	}.Check(t, generateRho(t, `
		message M { type: u8  type_field: u8  range: u8  map_: u8  long: u8  ch1: u8  ch_1: u8  _9lives: u8  __x: u8  NULL: u8  _: u8 }
		message Kept { step: u8  set_point: u8  setpoint: u8  _type: u8  long_: u8  bool: u8 }
		message Request { a: u8 }  message Response { all: Request[<=1] }
		message long { a: u8 }  union range { a: long = 1 }  message TransportFrame {}  message main {}
		message Pin1 { a: u8 }  message Pin_1 {}
		message value { a: u8 }  union Holder { a: value = 1 }`), "protocol.rho")
}

func TestRhoHasNegativeDefaultsAndRanges(t *testing.T) {
	t.Parallel()
	rhotogo.Claims{
		`R_m_defaults() == R_M{-128, -9223372036854775808, -2.5, -1}`,
		`R_m_validate(R_m_defaults()) && R_m_validate(R_M{-3, 0, -0.5, 0})`,
		`!R_m_validate(R_M{-2, 0, -1, 0}) && !R_m_validate(R_M{-3, 0, -2.75, 0})`,
	}.Check(t, generateRho(t, `enum Trim: i16 { DOWN = -1 }
		message M { a: i8 = -128 @range(-128, -3)  b: i64 = -9223372036854775808  c: f32 = -2.5 @range(-2.5, -0.5)  d: Trim = DOWN }`), "protocol.rho")
}
