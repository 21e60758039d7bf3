package peers

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	goccy "github.com/goccy/go-json"

	gateway "github.com/rules-rho/rules_rho/tests/bench/peers/generated/gateway/v1"
)

type jsonCodec interface {
	json.Marshaler
	json.Unmarshaler
}

// The peers work on plain structs of the same shape.
type (
	plainSmall struct {
		AtMs   uint32  `json:"at_ms"`
		Amps   float32 `json:"amps"`
		Rpm    float32 `json:"rpm"`
		Health int32   `json:"health"`
	}
	plainLarge struct {
		AtUs   uint64      `json:"at_us"`
		Label  string      `json:"label"`
		Volts  [32]float32 `json:"volts"`
		Counts [64]int16   `json:"counts"`
		Motor  plainSmall  `json:"motor"`
	}
	plainMixed struct {
		From struct {
			Area uint16 `json:"area"`
			Node uint16 `json:"node"`
		} `json:"from"`
		Flags   uint8   `json:"flags"`
		AtMs    uint32  `json:"at_ms"`
		Health  int32   `json:"health"`
		Enabled bool    `json:"enabled"`
		Trim    int8    `json:"trim"`
		Volts   float32 `json:"volts"`
		Amps    float32 `json:"amps"`
		Joules  uint64  `json:"joules"`
		Faults  uint32  `json:"faults"`
		Watts   float32 `json:"watts"`
	}
	plainPath struct {
		Points []struct {
			X float32 `json:"x"`
			Y float32 `json:"y"`
			Z float32 `json:"z"`
		} `json:"points"`
		Weights []uint16 `json:"weights"`
	}
	plainSettings struct {
		Name        string   `json:"name"`
		Description string   `json:"description"`
		Server      string   `json:"server"`
		Latitude    float64  `json:"latitude"`
		Longitude   float64  `json:"longitude"`
		Enabled     bool     `json:"enabled"`
		Verbose     bool     `json:"verbose"`
		Retries     *uint8   `json:"retries"`
		Offset      *int16   `json:"offset"`
		Tags        []string `json:"tags"`
	}
)

// A jsonSample is one value, in our type and in a plain one, and a text of it to read.
type jsonSample struct {
	name  string
	ours  jsonCodec
	plain any
	text  []byte
}

const settingsJSON = `{"name":"left wheel","description":"The motor nearest to the door, replaced after the \"long run\" in März",` +
	`"server":"tcp://gateway.example:4100","latitude":52.520008,"longitude":13.404954000000002,"enabled":true,"verbose":false,` +
	`"retries":3,"offset":null,"tags":["drive","front","spare"]}`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func jsonSamples(t testing.TB) []jsonSample {
	var all []jsonSample
	for i, s := range samples() {
		ours := s.rho.(jsonCodec)
		all = append(all, jsonSample{s.name, ours, []any{&plainSmall{}, &plainLarge{}, &plainMixed{}, &plainPath{}}[i], must(ours.MarshalJSON())})
	}
	// A map's keys are sorted, which is not the schema's order.
	var keys map[string]json.RawMessage
	if err := json.Unmarshal(all[2].text, &keys); err != nil {
		t.Fatal(err)
	}
	all = append(all, jsonSample{"Settings", &gateway.Settings{}, &plainSettings{}, []byte(settingsJSON)},
		jsonSample{"MixedSortedAndIndented", all[2].ours, &plainMixed{}, must(json.MarshalIndent(keys, "", "  "))})
	for _, s := range all {
		if err := s.ours.UnmarshalJSON(s.text); err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(s.text, s.plain); err != nil {
			t.Fatal(err)
		}
	}
	return all
}

func TestThePeersDoTheSameWorkInJSON(t *testing.T) {
	for _, s := range jsonSamples(t) {
		if ours, theirs := must(s.ours.MarshalJSON()), must(goccy.Marshal(s.plain)); !bytes.Equal(ours, theirs) {
			t.Errorf("we write %s, and goccy %s", ours, theirs)
		}
		if read := blank(s.plain); goccy.Unmarshal(s.text, read) != nil || !reflect.DeepEqual(read, s.plain) {
			t.Errorf("goccy read %s as %v", s.name, read)
		}
	}
}

func repeat(name string, once func() error) runner {
	return runner{name, func(n int) (err error) {
		for ; n > 0 && err == nil; n-- {
			err = once()
		}
		return err
	}}
}

func BenchmarkWriteJSON(b *testing.B) {
	for _, s := range jsonSamples(b) {
		if strings.Contains(s.name, "Sorted") {
			continue
		}
		b.Run(s.name, func(b *testing.B) {
			takeTurns(b, processorTime, 1000,
				repeat("rho", func() error { _, err := s.ours.MarshalJSON(); return err }),
				repeat("goccy", func() error { _, err := goccy.Marshal(s.plain); return err }),
				repeat("encoding/json", func() error { _, err := json.Marshal(s.plain); return err }))
		})
	}
}

func BenchmarkReadJSON(b *testing.B) {
	for _, s := range jsonSamples(b) {
		b.Run(s.name, func(b *testing.B) {
			takeTurns(b, processorTime, 1000,
				repeat("rho", func() error { return s.ours.UnmarshalJSON(s.text) }),
				repeat("goccy", func() error { return goccy.Unmarshal(s.text, s.plain) }),
				repeat("encoding/json", func() error { return json.Unmarshal(s.text, s.plain) }))
		})
	}
}
