//go:build reference

// Package frames_test holds the C and Go framers to known answers.
package frames_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/tests/link/harness"
)

type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(nil, text)
	return err
}

func TestKnownFrames(t *testing.T) {
	framer := harness.NewFramer(t)
	for _, name := range []string{"frames.json", "robohub/vectors.json"} {
		text, err := os.ReadFile(filepath.Join(os.Getenv("RHO_REFERENCE_DATA"), name))
		if err != nil {
			t.Fatal(err)
		}
		var file struct {
			Frames []struct {
				Name           string
				MsgID          uint16 `json:"msg_id"`
				TxID           uint16 `json:"tx_id"`
				Payload, Frame hexBytes
			}
		}
		if err := json.Unmarshal(text, &file); err != nil || len(file.Frames) == 0 {
			t.Fatalf("%s has no frames: %v", name, err)
		}
		for _, known := range file.Frames {
			t.Run(known.Name, func(t *testing.T) {
				want := harness.FramerLine(known.MsgID, known.TxID, known.Payload, known.Frame)
				if got := framer.Run(t, known.Frame, len(known.Payload), 1); got != want+"dropped 0\n" {
					t.Errorf("C gives\n%swant\n%s", got, want)
				}
				frame, err := link.Unframe(bytes.Clone(known.Frame))
				if err != nil {
					t.Fatal(err)
				}
				encoded, err := link.AppendFrame(nil, frame)
				if got := harness.FramerLine(frame.MsgID, frame.TxID, frame.Payload, encoded); err != nil || got != want {
					t.Errorf("Go gives %v and\n%swant\n%s", err, got, want)
				}
			})
		}
	}
}
