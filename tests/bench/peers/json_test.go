package peers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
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
	plainLine struct {
		AtMs uint32 `json:"at_ms"`
		Text string `json:"text"`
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

const surveyJSON = `{"points":[{"x":1.5,"y":-20.25,"z":3},{"x":0.1,"y":7,"z":-8.75}],"weights":[300,12]}`

// lineSample has a text so many times over.
func lineSample(name, text string, times int) jsonSample {
	return jsonSample{name, &gateway.Line{}, &plainLine{}, must(json.Marshal(plainLine{86400, strings.Repeat(text, times)}))}
}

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
		jsonSample{"Survey", &gateway.Survey{}, &plainPath{}, []byte(surveyJSON)},
		lineSample("LineOf50", "The left motor stalled, and was started once more.", 1),
		lineSample("LineOf500", "The left motor stalled, and was started once more.", 10),
		lineSample("LineEscaped", "motor \"left\": stalled at 1,200 rpm\nstarted again\n", 8),
		lineSample("LineGerman", "Der linke Motor blieb stehen und läuft später für kurze Zeit. ", 7),
		lineSample("LineRussian", "Левый мотор встал и был запущен снова. ", 6),
		lineSample("LineJapanese", "左のモーターが停止し、再起動しました。", 8),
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

// Clients whose maps have no order send the keys in another each time.
func BenchmarkReadJSONInAnyOrder(b *testing.B) {
	mixed, random := jsonSamples(b)[2], rand.New(rand.NewPCG(1, 2))
	var values map[string]json.RawMessage
	if err := json.Unmarshal(mixed.text, &values); err != nil {
		b.Fatal(err)
	}
	var members []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		members = append(members, fmt.Sprintf("%q:%s", key, values[key]))
	}
	var texts [256][]byte
	for i := range texts {
		random.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
		texts[i] = []byte("{" + strings.Join(members, ",") + "}")
	}
	var turn uint8
	takeTurns(b, processorTime, 1000,
		repeat("rho", func() error { turn++; return mixed.ours.UnmarshalJSON(texts[turn]) }),
		repeat("goccy", func() error { turn++; return goccy.Unmarshal(texts[turn], mixed.plain) }),
		repeat("encoding/json", func() error { turn++; return json.Unmarshal(texts[turn], mixed.plain) }))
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
