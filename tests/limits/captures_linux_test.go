package limits_test

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/link"
)

func u32(n int) string { return string(binary.LittleEndian.AppendUint32(nil, uint32(n))) }

func padded(text string) string { return text + "\x00\x00\x00"[:-len(text)&3] }

func block(kind int, body string) string {
	size := u32(12 + len(padded(body)))
	return u32(kind) + size + padded(body) + size
}

var section = block(0x0A0D0D0A, u32(0x1A2B3C4D)+u32(1)+u32(-1)+u32(-1))

// labelled is an interface with this JSON in its comments.
func labelled(label string) string {
	var body strings.Builder
	body.WriteString(u32(252) + u32(0))
	for piece := range slices.Chunk([]byte(label), 60_000) {
		body.WriteString(u32(1|(4+len(piece))<<16) + padded("rho:"+string(piece)))
	}
	return block(1, body.String())
}

// packet is a node's frame under the id 7, on the first interface.
func packet(payload []byte) string {
	frame, _ := link.AppendFrame(nil, link.Frame{MsgID: 7, Payload: payload})
	data := "\x00\x0c\x00\x04rho\x00\x00\x00\x00\x00\x04\x01\x00\x00" + strings.Trim(string(frame), "\x00")
	return block(6, u32(0)+u32(0)+u32(0)+u32(len(data))+u32(len(data))+data)
}

func withSchema(text string) string {
	return fmt.Sprintf(`{"version": 1, "files": [{"name": "a.rho", "text": %q}]}`, text)
}

// This message has 2^39 leaves.
var (
	leafyLabel  = withSchema(chain("union U0 { a: bool = 1 }", "union U%d { a: U%d = 1  b: U%[2]d = 2 }", 40) + "message M @id(7) { u: U39 }")
	leafyPacket = packet(append([]byte{1}, make([]byte, 4*40+1)...))
)

// largeSchemas reads as ever more interfaces, each with another schema of 4 MiB.
type largeSchemas struct {
	count int
	rest  strings.Reader
}

func (s *largeSchemas) Read(p []byte) (int, error) {
	if s.rest.Len() == 0 {
		s.count++
		s.rest.Reset(labelled(withSchema(fmt.Sprint(strings.Repeat("/", 4<<20), s.count))))
	}
	return s.rest.Read(p)
}

func TestCaptures(t *testing.T) {
	rho := testenv.Program(t, "rho/cmd/rho")
	manyEntries := func(key string) func() io.Reader {
		return func() io.Reader {
			const fillingABlock = 20 << 20
			return strings.NewReader(section + labelled(`{"version": 1, "`+key+`": [`+strings.Repeat("{},", fillingABlock)+`{}]}`))
		}
	}
	for name, c := range map[string]struct {
		capture func() io.Reader
		refusal string
	}{
		"a block":           {func() io.Reader { return testenv.Endless(section+u32(6)+u32(64<<20+4), "\x01") }, "a block claims 67108868 bytes"},
		"interfaces":        {func() io.Reader { return testenv.Endless(section, labelled("")) }, "more than 1048576 interfaces"},
		"schemas":           {func() io.Reader { return io.MultiReader(strings.NewReader(section), &largeSchemas{}) }, "more than 256 MiB"},
		"files of a schema": {manyEntries("files"), "at most 65536 files"},
		"ids of a schema":   {manyEntries("ids"), "at most 65536 files"},
		"leaves": {func() io.Reader {
			return strings.NewReader(section + labelled(leafyLabel) + leafyPacket)
		}, "more than 262144 leaves"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			capped(t, nil, c.capture(), rho, "protocol", "export", "-", "--to", "csv", "--out", "out").want(t, 1, c.refusal)
		})
	}
}

func TestPacketsDoNotWaitForEverForASchema(t *testing.T) {
	t.Parallel()
	// The first packet that is let through cannot be exported, which ends the run.
	capture := testenv.Endless(section+labelled(strings.Replace(leafyLabel, "{", `{"awaits": "never", `, 1)), leafyPacket)
	capped(t, nil, capture, testenv.Program(t, "rho/cmd/rho"), "protocol", "export", "-", "--to", "csv", "--out", "out").want(t, 1, "leaves")
}
