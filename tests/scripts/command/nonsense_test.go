//go:build unix

package command_test

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"net"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unicode"

	"github.com/rules-rho/rules_rho/rho/link"
)

// An impostor answers greetings, and gives any bytes for its description.
type impostor struct {
	description []byte
	size, check uint32
}

func describing(description []byte) impostor {
	return impostor{description, uint32(len(description)), crc32.ChecksumIEEE(description)}
}

func (n impostor) serve(conn net.Conn) {
	var seq uint8
	send := func(parts ...[]byte) {
		frame, _ := link.AppendFrame2(nil, link.Frame{Payload: slices.Concat(parts...)}, seq)
		_, _ = conn.Write(frame)
		seq++
	}
	u32 := func(n uint32) []byte { return binary.LittleEndian.AppendUint32(nil, n) }
	for frames := link.NewReader(conn); ; {
		frame, err := frames.Next()
		switch asked := frame.Payload; {
		case err != nil:
			return
		case frame.MsgID != 0:
		case asked[0] == 0x01:
			send([]byte{0x81}, asked[1:5], []byte{1, 4, 0, 1, 0, 1, 0, 0}, u32(n.size), u32(n.check), []byte("\x09\x1b]0;x\a\xc2\x9b\r"))
		case asked[0] == 0x03:
			rest := n.description[min(len(n.description), int(binary.LittleEndian.Uint32(asked[1:]))):]
			for piece := range slices.Chunk(rest, 60000) {
				send([]byte{0x83}, u32(uint32(len(n.description)-len(rest))), piece)
				rest = rest[len(piece):]
			}
		}
	}
}

func part(kind byte, body []byte) []byte {
	return append(binary.AppendUvarint([]byte{kind}, uint64(len(body))), body...)
}

// bomb unpacks to 900 MiB, which is about the most that a description of 1 MiB can.
func bomb() []byte {
	var packed bytes.Buffer
	compressor, _ := flate.NewWriter(&packed, flate.BestCompression)
	_, _ = compressor.Write(make([]byte, 1<<20))
	_ = compressor.Flush()
	return part(2, append(bytes.Repeat(packed.Bytes(), 900), 0x03, 0x00))
}

func TestANodesNonsenseIsRefused(t *testing.T) {
	noise := make([]byte, 1<<16)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	const message = "\x00\x04a.v2\x02\x03\x01M\x0a\x07\x00\x00\x01"
	for name, c := range map[string]struct {
		serve func(net.Conn)
		want  string
	}{
		"a bomb":           {describing(bomb()).serve, "may not unpack to more than 8 MiB"},
		"gigabytes":        {impostor{size: 4e9}.serve, "has 4000000000 bytes, and the limit is 1048576"},
		"a wrong check":    {impostor{noise, 1 << 16, 1}.serve, "fails its check"},
		"noise":            {describing(part(1, noise)).serve, "description is bad"},
		"a name that acts": {describing(part(1, []byte(message+"\x04\x1b[2J\x02"))).serve, "description is bad"},
		"a unit that acts": {describing(part(1, []byte(message+"\x01x\x03\x02\x04\x1b[2J"))).serve, "description is"},
	} {
		address := peer(t, c.serve)
		commands := [][]string{{"probe"}, {"monitor"}, {"probe", "--source"}, {"call", "Run"}}
		if testing.Short() && name != "a bomb" {
			commands = commands[:2]
		}
		for _, args := range commands {
			r := startBare(t, slices.Insert(args, 1, address)...)
			printed, _ := io.ReadAll(r.lines)
			complaint := r.expectEnd(1)
			if !strings.Contains(complaint, c.want) || strings.ContainsFunc(strings.ReplaceAll(string(printed)+complaint, "\n", ""), unicode.IsControl) {
				t.Errorf("%s, %s: got %q and %q", name, args[0], printed, complaint)
			}
			if peakKiB := r.cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss; runtime.GOOS == "linux" && peakKiB > 200<<10 {
				t.Errorf("%s, %s: it took %d KiB", name, args[0], peakKiB)
			}
		}
	}
}

func TestANodeThatStallsIsGivenUp(t *testing.T) {
	for want, serve := range map[string]func(net.Conn){
		"sent 3 of the 1000000 bytes of its description": impostor{[]byte{1, 2, 3}, 1e6, 0}.serve,
		"no answer to a greeting":                        func(conn net.Conn) { repeat(conn, "noise\x00") },
	} {
		if complaint := startBare(t, "probe", "--timeout=1s", peer(t, serve)).expectEnd(1); !strings.Contains(complaint, want) {
			t.Errorf("got %q, want %q", complaint, want)
		}
	}
}
