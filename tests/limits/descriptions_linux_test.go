package limits_test

import (
	"bytes"
	"compress/flate"
	"context"
	"encoding/binary"
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/link"
)

// These follow the grammar in docs/layouts.md.
func number(n int) string { return string(binary.AppendUvarint(nil, uint64(n))) }

func counted(text string) string { return number(len(text)) + text }

func several(count int, each func(i int) string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(each(i))
	}
	return all.String()
}

func list(count int, each func(i int) string) string { return number(count) + several(count, each) }

func namespace(name string) string { return "\x00" + counted(name) + "\x01" }

func enum(name string, values int) string {
	return "\x01" + counted(name) + "\x06" + list(values, func(i int) string { return counted(fmt.Sprint("V", i)) + "\x02" })
}

// message has fields f0 and on, and gives each the type and notes that member returns.
func message(name string, id, fields int, member func(i int) string) string {
	return "\x03" + counted(name) + "\x0a" + u32(id)[:2] + "\x00" + list(fields, func(i int) string { return counted(fmt.Sprint("f", i)) + member(i) })
}

func always(text string) func(int) string { return func(int) string { return text } }

func declared(index int) string { return number(2 * (15 + index)) }

func deflated(records string) string {
	var packed bytes.Buffer
	packer, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_, _ = packer.Write([]byte(records))
	_ = packer.Close()
	return "\x02" + counted(packed.String())
}

func inOnePart(records ...string) string {
	return deflated(namespace("a.v1") + strings.Join(records, ""))
}

// nodeWith serves a description, and returns its address.
func nodeWith(t *testing.T, description string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	mux := &link.Mux{}
	mux.HandleCall(&description, "", 1, 2, func(context.Context, []byte) ([]byte, error) { return nil, nil })
	go func() {
		for stream, err := listener.Accept(); err == nil; stream, err = listener.Accept() {
			node := link.NewConn(stream, link.Options{Mux: mux, Node: &link.NodeOptions{}})
			context.AfterFunc(t.Context(), func() { _ = node.Close() })
		}
	}()
	return "tcp://" + listener.Addr().String()
}

const publishFromPython = `
import subprocess, sys
for command in ("generate", "0.rho"), ("runtime",):
    subprocess.run([sys.argv[1], "protocol", *command, "--target", "python", "--out", "."], check=True)
import protocol, rho_link
with rho_link.connect(sys.argv[2], timeout=600) as link:
    link.greet()
    try:
        link.publish(protocol.M())
    except rho_link.LayoutError as error:
        sys.exit(f"refused: {error}")
`

func TestDescriptions(t *testing.T) {
	rho := testenv.Program(t, "rho/cmd/rho")
	const fields = 700
	program := single("namespace a.v1\nenum E {" + several(1000, func(i int) string { return fmt.Sprintf(" V%d = %d", i, i+1) }) + "}\n" +
		"message M @id(7) {" + several(fields, func(i int) string { return fmt.Sprintf(" f%d: E = V0", i) }) + "}")
	for name, c := range map[string]struct{ description, refusal, inPython string }{
		"bytes":          {strings.Repeat("\x00", 1<<20+1), "the limit is 1048576", "the limit is 1048576"},
		"unpacked bytes": {deflated(strings.Repeat(namespace(strings.Repeat("a", 1020)), 64<<10)), "8 MiB", "too many bytes"},
		"parts":          {several(4097, func(i int) string { return "\x01" + counted(namespace(fmt.Sprint("n", i))) }), "4096 parts", "too many bytes or parts"},
		"items":          {inOnePart(strings.Repeat(enum("E", 1000), 263)), "262144 items", "too many records"},
		"a type's size":  {inOnePart(message("M", 7, 1, always("\x18"+number(65535)+"\x0c"+number(65535)+"\x01"))), "larger than a frame", "too large"},
		"a type's depth": {inOnePart(message("M", 7, 1, always("\x1c"+strings.Repeat("\x0e", 1<<20)))), "deep", "too deep"},
		"a name":         {inOnePart(enum(strings.Repeat("E", 301), 1)), "300", "too long"},
		"a namespace":    {deflated(namespace(strings.Repeat("a", 1025))), "1024", "too long"},
		"work":           {inOnePart(several(fields, func(i int) string { return enum(fmt.Sprint("E", i), 1) }), message("M", 7, fields, declared)), "too many ways", "too much work"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			address := nodeWith(t, c.description)
			capped(t, program, nil, rho, "protocol", "probe", "--timeout=10m", "--schema=0.rho", address).want(t, 1, c.refusal)
			capped(t, program, nil, testenv.OldestPython.Tool(t, "python3"), "-c", publishFromPython, rho, address).want(t, 1, c.inPython)
		})
	}
}

func TestDescriptionsReadAsSchemas(t *testing.T) {
	rho := testenv.Program(t, "rho/cmd/rho")
	events := several(1000, func(i int) string { return message(fmt.Sprint("M", i), 4096+i, 0, nil) }) + "\x07\x01S\x00\x00\x00" + list(1000, number)
	holders := func(count, fields int, member string) string {
		return several(count, func(i int) string { return message(fmt.Sprint("M", i), 4096+i, fields, always(member)) })
	}
	for name, c := range map[string]struct{ description, refusal string }{
		"text":       {inOnePart(enum(strings.Repeat("E", 255), 1), holders(100, 1000, declared(0))), "more than 16 MiB"},
		"namespaces": {deflated(several(1025, func(i int) string { return namespace(fmt.Sprint("n", i)) + enum("E", 1) })), "1025 namespaces"},
		"inherited events": {inOnePart(events, several(300, func(i int) string {
			return "\x07" + counted(fmt.Sprint("S", i)) + "\x00\x01" + number(i) + "\x00\x00"
		})), "inherit more than 262144"},
		"defaults": {inOnePart(enum("E", 40_000), holders(1, 10_000, number(2*15+1)+"\x01\x01\x01")), "too many defaults"},
		"members":  {inOnePart(enum("E", 1000), holders(600, 1, declared(0))), "more than 524288 members"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			capped(t, nil, nil, rho, "protocol", "probe", "--timeout=10m", nodeWith(t, c.description)).want(t, 1, c.refusal)
		})
	}
}
