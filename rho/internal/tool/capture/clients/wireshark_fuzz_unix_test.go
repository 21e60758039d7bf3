//go:build unix

package clients_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/link"
)

// The dissector must raise no error on any frame, and must find a message wherever decode does.
func TestDissectorFuzzTarget(t *testing.T) {
	b := everyConstruct(t)
	good := []link.Frame{
		{MsgID: 0x0200, Payload: b.wire("All", extremes)},
		{MsgID: 0x0200, Payload: b.wire("All", blanks)},
		{MsgID: link.FailureID, TxID: 9, Payload: []byte{1, 0xFA, 0xFF, 0xFF, 0xFF, 2, 44, 0}},
		{Payload: []byte{0x81, 7, 0, 0, 0, 1, 2, 3, 0, 4, 0, 5, 0, 6, 0, 0, 0, 255, 255, 255, 255, 2, 'v', '1'}},
		{Payload: []byte{0x85, 1, 0, 0x01, 0x03, 2, 3, 0, 0, 0}},
	}
	call := b.records[4]
	testenv.FuzzRounds(t, func(seed uint64) int {
		random := rand.New(rand.NewPCG(seed, 3))
		changed := func(data []byte, least int) []byte {
			data = slices.Clone(data)
			for range 1 + random.IntN(3) {
				data[random.IntN(len(data))] = byte(least + random.IntN([]int{3, 10, 256 - least}[random.IntN(3)]))
			}
			if random.IntN(8) == 0 {
				return data[:least+random.IntN(len(data))]
			}
			return data
		}
		b.records = []capture.Record{call}
		for range 2000 {
			frame := good[random.IntN(len(good))]
			frame.Payload = changed(frame.Payload, 0)
			format := 2
			if frame.MsgID != 0 {
				format -= random.IntN(2)
			}
			b.add([]capture.Side{capture.Node, capture.Host}[random.IntN(2)], format, frame)
			if last := &b.records[len(b.records)-1]; random.IntN(5) == 0 {
				last.Data = changed(last.Data, 1)
			}
		}
		name := b.save("run.pcapng")
		shown, decoded := lines(b.tshark("-r", name, "-T", "fields", "-e", "rho.message", "-e", "_ws.lua.error")), b.decode(name, "--json")
		if len(shown) != len(b.records) {
			t.Fatalf("tshark shows %d of %d packets", len(shown), len(b.records))
		}
		for i, line := range shown {
			if line[len(line)-1] != '\t' {
				t.Fatalf("packet %d, %x: %s", i+1, b.records[i].Data, line)
			}
		}
		count := func(texts []string, isAll func(string) bool) int {
			return len(slices.DeleteFunc(texts, func(text string) bool { return !isAll(text) }))
		}
		want := count(decoded, func(line string) bool { return parse[struct{ Message string }](line).Message == "lab.v2.All" })
		if got := count(shown, func(line string) bool { return line == "lab.v2.All\t" }); got != want || want == 0 {
			t.Fatalf("tshark reads %d messages, and decode %d", got, want)
		}
		return len(b.records)
	})
}
