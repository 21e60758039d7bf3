package traffic

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/rho/schema"
)

func load(t testing.TB, text string) *schema.Schema {
	t.Helper()
	s, err := schema.Loader{FS: fstest.MapFS{"t.rho": {Data: []byte("namespace t.v1\n" + text)}}}.Load("t.rho")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func messageM(t testing.TB, text string) *schema.Message {
	t.Helper()
	m, err := load(t, text).Message("M")
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestJSONPastTheLimitIsRefusedUnread(t *testing.T) {
	m := messageM(t, "message M { x: u16 }")
	limit, _ := jsonLimit(m)
	for _, c := range []struct{ start, filler string }{
		{`{"x": "`, "x"}, {`{"`, "x"}, {`{"x": 1`, "0"}, {`{"x": [`, "1,"}, {`{"x":`, "\n"}, {`"`, "x"}, {`{`, `"x":1,`},
	} {
		in := strings.NewReader("{\"x\":1}\n\n" + c.start + strings.Repeat(c.filler, 4<<20/len(c.filler)))
		var out bytes.Buffer
		err := Encode(&out, in, m, Encoding{Hex: true})
		want := fmt.Sprintf("line 3: the JSON is longer than %d bytes, which is the limit for one t.v1.M", limit)
		if read := in.Size() - int64(in.Len()); fmt.Sprint(err) != want || out.String() != "010100\n" || read > 2<<20 {
			t.Errorf("%q: got %.200v and %q, after reading %d bytes", c, err, &out, read)
		}
	}
	in := strings.NewReader(strings.Repeat("1", 4<<20))
	if err := Encode(io.Discard, in, m, Encoding{}); err == nil || !strings.Contains(err.Error(), "the limit for one") {
		t.Errorf("a bare number: %.200v", err)
	}
}

func TestTheLimitIsExactAndForEachValue(t *testing.T) {
	m := messageM(t, "message M { x: u16 }")
	limit, _ := jsonLimit(m)
	for extra, fits := range []bool{true, false} {
		value := `{"x":1` + strings.Repeat(" ", int(limit)+extra-len(`{"x":1}`)) + "}"
		stream := `{"x":1} ` + value + strings.Repeat("\n", 2<<20) + value
		if err := Encode(io.Discard, strings.NewReader(stream), m, Encoding{}); (err == nil) != fits {
			t.Errorf("Encode, %d past the limit: %v", extra, err)
		}
		if _, err := ReadJSON(strings.NewReader(value), m); (err == nil) != fits {
			t.Errorf("ReadJSON, %d past the limit: %v", extra, err)
		}
	}
}

func TestTheLongestJSONOfAMessagePasses(t *testing.T) {
	list := func(n int, item string) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }
	name, deep, deepJSON := strings.Repeat("n", 200), "message D0 { x: u8[9000] }\n", `{"x":`+list(9000, "255")+"}"
	for i := range 30 {
		deep, deepJSON = deep+fmt.Sprintf("message D%d { x: D%d }\n", i+1, i), `{"x":`+deepJSON+"}"
	}
	for text, value := range map[string]string{
		"message M { x: f64[<=40000] }":                                                 list(40000, "-1.7976931348623157e+308"),
		"message T { t: string[60000] }\nmessage M { x: T[4] }":                         list(4, `{"t":"`+strings.Repeat(`\u0001`, 60000)+`"}`),
		"enum E { " + name + " = 0 }\nmessage M { x: E[9000] }":                         list(9000, `"`+name+`"`),
		"message B { " + name + ": bool }\nmessage M { x: B[9000] }":                    list(9000, `{"`+name+`":false}`),
		"union U {\nsmall: u8 = 1\n" + name + ": u8 = 2\n}\nmessage M { x: U[<=9000] }": list(9000, `{"`+name+`":1}`),
		deep + "message M { x: D30 }":                                                   deepJSON,
	} {
		var indented bytes.Buffer
		if err := json.Indent(&indented, []byte(`{"x":`+value+"}"), "", "        "); err != nil || indented.Len() <= jsonSlack {
			t.Fatalf("%.40s: %d bytes, %v", text, indented.Len(), err)
		}
		if err := Encode(io.Discard, &indented, messageM(t, text), Encoding{}); err != nil {
			t.Errorf("%.40s: %.200v", text, err)
		}
	}
}

// However the text arrives, it is split as the library alone would split it.
func FuzzJSONValues(f *testing.F) {
	m := messageM(f, "message M { x: u16 }")
	f.Add("{\"x\":1}\r\n\n {\"x\":\n2}{} 3 \"a\" [1]", uint8(7))
	f.Add(" \n{\"x\":1,}", uint8(0))
	f.Fuzz(func(t *testing.T, text string, cut uint8) {
		text = "{}" + text
		at := min(int(cut), len(text))
		values := newJSONValues(io.MultiReader(strings.NewReader(text[:at]), strings.NewReader(text[at:])), m)
		for plain := json.NewDecoder(strings.NewReader(text)); ; {
			var want json.RawMessage
			refused := plain.Decode(&want) != nil || want[0] == '['
			got, err := values.next()
			if refused != (err != nil) || !refused && !bytes.Equal(got, want) {
				t.Fatalf("got %q, %v; want %q", got, err, want)
			} else if refused {
				return
			}
			if line := 1 + strings.Count(text[:plain.InputOffset()], "\n"); values.line() != line {
				t.Fatalf("%q ends on line %d, not %d", got, line, values.line())
			}
		}
	})
}
