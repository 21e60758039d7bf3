package codec

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"
)

const sampleJSON = `{"at_us":9007199254740993,"trim":-2,"mode":-1,"gains":[1.5,"-Infinity"],"precise":-2,"name":"ab",` +
	`"home":{"x":-300,"on":true},"way":[{"x":1,"on":false}],"counts":[65535],"next":{"go":{"names":["wxyz"]}}}`

func edited(from, to string) []byte { return []byte(strings.Replace(sampleJSON, from, to, 1)) }

func TestKnownJSON(t *testing.T) {
	if text, err := json.Marshal(sample); err != nil || string(text) != sampleJSON {
		t.Errorf("wrote %s, %v", text, err)
	}
	for _, text := range [][]byte{[]byte(sampleJSON), edited(`:-1`, `:"FAULT"`), edited(`9007199254740993`, `"9007199254740993"`),
		edited(`9007199254740993`, `9.007199254740993e15`)} {
		var read Every
		if err := json.Unmarshal(text, &read); err != nil || read != sample {
			t.Errorf("%s gave %v, %v", text, read, err)
		}
	}
}

func TestNaNInAnArraySurvivesJSON(t *testing.T) {
	var read Every
	want := edited(`1.5`, `"NaN"`)
	err := json.Unmarshal(want, &read)
	if text, _ := json.Marshal(read); err != nil || !math.IsNaN(float64(read.Gains[0])) || string(text) != string(want) {
		t.Errorf("%s, %v", text, err)
	}
}

func TestBadJSONNamesTheFieldAndChangesNothing(t *testing.T) {
	for _, c := range []struct{ from, to, field string }{
		{`"trim":-2,`, ``, "trim"},
		{`"trim"`, `"tram":0,"trim"`, "tram"},
		{`"trim":-2`, `"trim":128`, "trim"},
		{`[1.5,`, `[`, "gains"},
		{`"ab"`, `"abcde"`, "name"},
		{`[65535]`, `[1,2,3]`, "counts"},
		{`"x":1`, `"x":null`, "way[0].x"},
		{`{"go":`, `{"rpm":1,"go":`, "next"},
	} {
		var read Every
		err := json.Unmarshal(edited(c.from, c.to), &read)
		if !errors.Is(err, ErrJSON) || !strings.Contains(err.Error(), c.field) || read != (Every{}) {
			t.Errorf("%s gave %v and %v", c.to, err, read)
		}
	}
}

func TestBadJSONSaysWhatToWrite(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`[65535]`, `[65535,]`, "a trailing comma; remove it"},
		{`:-1`, `:"run"`, `Every.mode: "run" is not a value of Mode; did you mean "RUN"?`},
	} {
		if err := new(Every).UnmarshalJSON(edited(c.from, c.to)); err == nil || !strings.HasSuffix(err.Error(), c.want) {
			t.Errorf("%s gave %v", c.to, err)
		}
	}
}

func TestJSONAllocatesOnlyItsResult(t *testing.T) {
	read := sample
	for _, value := range []interface {
		json.Marshaler
		json.Unmarshaler
	}{&read, &read.Way, &read.Next} {
		text, err := value.MarshalJSON()
		writes := testing.AllocsPerRun(100, func() { _, _ = value.MarshalJSON() })
		if reads := testing.AllocsPerRun(100, func() { err = value.UnmarshalJSON(text) }); writes != 1 || reads != 0 || err != nil {
			t.Errorf("%s takes %v allocations to write, and %v to read: %v", text, writes, reads, err)
		}
	}
	if name := []byte(`"RUN"`); testing.AllocsPerRun(100, func() { _ = read.Mode.UnmarshalJSON(name) }) != 0 {
		t.Error("an enum allocates")
	}
}
