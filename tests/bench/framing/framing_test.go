// Package framing_test measures framing beside a plain byte loop.
package framing_test

import (
	"math/rand/v2"
	"testing"

	"github.com/rules-rho/rules_rho/internal/plainframe"
	"github.com/rules-rho/rules_rho/rho/link"
)

func eachPayload(b *testing.B, plain, ours func(b *testing.B, payload []byte)) {
	random := make([]byte, 298)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random)
	for _, input := range []struct {
		name    string
		payload []byte
	}{
		{"17", []byte{1, 0xE8, 3, 0, 0, 0, 0, 0xC0, 0x3F, 0, 0x80, 0x3B, 0x45, 1, 0, 0, 0}},
		{"298", random},
		{"298zeros", make([]byte, 298)},
	} {
		run := func(framer string, measure func(*testing.B, []byte)) {
			b.Run("payload="+input.name+"/framer="+framer, func(b *testing.B) {
				b.SetBytes(int64(len(input.payload)))
				b.ReportAllocs()
				measure(b, input.payload)
			})
		}
		run("plain", plain)
		run("link", ours)
	}
}

func BenchmarkFrame(b *testing.B) {
	body, out := make([]byte, 0, 512), make([]byte, 0, 512)
	eachPayload(b, func(b *testing.B, payload []byte) {
		for range b.N {
			out = plainframe.AppendStuffed(out[:0], plainframe.AppendBody(body, 513, 7, payload))
		}
	}, func(b *testing.B, payload []byte) {
		for range b.N {
			if _, err := link.AppendFrame(out[:0], link.Frame{MsgID: 513, TxID: 7, Payload: payload}); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkUnframe(b *testing.B) {
	scratch := make([]byte, 0, 512)
	eachPayload(b, func(b *testing.B, payload []byte) {
		frame := plainframe.Frame(513, 7, payload)
		for range b.N {
			if _, _, _, ok := plainframe.Unframe(scratch, frame[:len(frame)-1]); !ok {
				b.Fatal("refused a good frame")
			}
		}
	}, func(b *testing.B, payload []byte) {
		frame := plainframe.Frame(513, 7, payload)
		for range b.N {
			// Unframe works in place, so the copy is part of its cost.
			if _, err := link.Unframe(append(scratch, frame...)); err != nil {
				b.Fatal(err)
			}
		}
	})
}
