package typescript_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/schema"
	"github.com/rules-rho/rules_rho/tests/internal/tscheck"
)

var goodJSON = map[string]string{
	"Numbers": `{"on": true, "a": 1, "b": 2, "c": 3, "d": 4, "e": 5, "f": 6, "g": 7, "h": 8, "i": 9, "j": 10}`,
	"Path":    `{"name": "a", "points": [{"x": 1, "y": 2}], "grid": [[1, 2], [3, 4]], "next": {"rpm": 1}, "extra": {"7": [1]}, "frame": 0}`,
	"Status":  `{"mode": "RUN", "faults": ["DRY", "LAST"], "inlet_kpa": 1, "limit": 2, "hours": null}`,
	"Spare":   `{"never_used": "AQID", "epoch": "AFTER", "least": "1"}`,
}

// oddTokens lie at the edge of what JSON, or some type, takes.
var oddTokens = strings.Fields(`0 -0 -0.0 0e9999999999999999999 1e-400 1e400 255 256 -1 -128 -129 2.5e1 2.55e2 25e-1 1.0000000000000000001 1E2 100e-2 01 +1 1. .5 0x1
	4294967295 4294967296 9007199254740993 18446744073709551615 18446744073709551616 1.8446744073709551615e19 -9223372036854775808 -9223372036854775809
	16777217 16777217.000000000000001 16777218.999999999999999 7.038531e-26 3.4028235e38 3.4028236e38 1e-46 7.006492321624085354618647916449580656402e-46
	"1" "-1" "+1" "007" "-0" "-00" "1e3" "1.0" "-" "" "18446744073709551615" "18446744073709551616" "NaN" "nan" "Infinity" "-Infinity" NaN
	"RUN" "run" "DRY" "DRY|HOT" "BEFORE" "WORLD" "constructor" "__proto__" "toString" "length" "x" "a" "goal" "unknown" "unknown_" "limit" "inletKpa"
	"0" "2" "4294967295" "4294967296" "AQID" "AQI=" "AQI" "AQ==" "AR==" "A===" "====" "AQ\nID" "AQIDBA==" "-_-_"
	"\u0000" "\ud800" "\udc80" "\ud83d\ude80" "\ufeff" "éééé" "ééééé" "\\" "\"" "\q" "\u0061" 'a'
	true false null [] {} [0] [[]] ["HOT"] [1,2] [1,2,3] [1,2,3,4] {"rpm":1,"rpm":1} {"1":[]} {"x":0,"y":0} , : [ ] { } // /**/`)

// TypeScript must read and refuse the JSON text that Go does.
func TestJSONFuzzTarget(t *testing.T) {
	fuzzAgainstGo(t, jsonCases)
}

// A trial is a message's name, "json" or "hex", the input, and Go's verdict: the bytes written back, "accepted" or "refused".
type trial [4]string

func fuzzAgainstGo(t *testing.T, trials func(*schema.Schema, *rand.Rand) []trial) {
	dir, _ := newProject(t)
	s, err := schema.Loader{}.Load(filepath.Join(dir, "motor.rho"))
	if err != nil {
		t.Fatal(err)
	}
	tscheck.Native.Compile(t, dir, nil)
	testenv.FuzzRounds(t, func(seed uint64) int {
		cases := trials(s, rand.New(rand.NewPCG(seed, 2)))
		text, err := json.Marshal(cases)
		if err != nil {
			t.Fatal(err)
		}
		testenv.WriteFiles(t, dir, map[string]string{"cases.json": string(text)})
		runTests(t, dir, "fuzz.test.mjs")
		return len(cases)
	})
}

func verdict(value *dynamic.Message, err error) string {
	if err != nil {
		return "refused"
	}
	wire, _ := value.MarshalBinary()
	return fmt.Sprintf("%x", wire)
}

func jsonCases(s *schema.Schema, random *rand.Rand) (cases []trial) {
	token := regexp.MustCompile(`"[^"]*"|\w+|\S`)
	for _, message := range s.Namespaces[1].Messages {
		add := func(tokens []string) {
			text, value := strings.Join(tokens, " "), dynamic.New(message)
			cases = append(cases, trial{message.Name, "json", text, verdict(value, value.UnmarshalJSON([]byte(text)))})
		}
		good := token.FindAllString(goodJSON[message.Name], -1)
		for i := range good {
			for _, odd := range oddTokens {
				if !strings.Contains(",:[]{}", good[i]) || random.IntN(20) == 0 {
					add(slices.Replace(slices.Clone(good), i, i+1, odd))
				}
				// One in the place of several can stand for a whole array or object.
				if random.IntN(4) == 0 {
					add(slices.Replace(slices.Clone(good), i, min(i+2+random.IntN(6), len(good)), odd))
				}
			}
		}
		if good == nil {
			continue
		}
		add(append([]string{"\uFEFF"}, good...))
		add([]string{strings.Repeat("[", 1e5), strings.Repeat("]", 1e5)})
		for range 1000 {
			tokens, i := slices.Clone(good), random.IntN(len(good))
			odd := []rune(oddTokens[random.IntN(len(oddTokens))])
			const letters = `0123456789-+.eE"\u= `
			odd[random.IntN(len(odd))] = rune(letters[random.IntN(len(letters))])
			tokens[i] = string(odd) + []string{"", "", fmt.Sprint(random.Uint64() >> random.IntN(64))}[random.IntN(3)]
			add(tokens)
		}
	}
	return cases
}

// TypeScript must read and refuse the bytes that Go does.
func TestBytesFuzzTarget(t *testing.T) {
	fuzzAgainstGo(t, func(s *schema.Schema, random *rand.Rand) (cases []trial) {
		for _, message := range s.Namespaces[1].Messages {
			value := dynamic.New(message)
			if value.UnmarshalJSON([]byte(goodJSON[message.Name])) != nil {
				continue
			}
			good, _ := value.MarshalBinary()
			for range 2000 {
				wire := slices.Clone(good)
				for range random.IntN(4) {
					wire[random.IntN(len(wire))] = byte(random.IntN([]int{3, 3, 128}[random.IntN(3)]))
				}
				if random.IntN(10) == 0 {
					wire = append(wire, 7)[:random.IntN(len(wire)+2)]
				}
				want := verdict(value, value.UnmarshalBinary(wire))
				// JavaScript drops a NaN's payload.
				if text, _ := value.MarshalJSON(); want != "refused" && strings.Contains(string(text), `"NaN"`) {
					want = "accepted"
				}
				cases = append(cases, trial{message.Name, "hex", fmt.Sprintf("%x", wire), want})
			}
		}
		return cases
	})
}

func TestRecordsFuzzTarget(t *testing.T) {
	dir, _ := newProject(t)
	tscheck.Native.Compile(t, dir, nil)
	testenv.FuzzRounds(t, func(seed uint64) int {
		const inputs = 2000
		runTests(t, dir, "records.test.mjs", fmt.Sprint(seed), fmt.Sprint(inputs))
		return inputs
	})
}
