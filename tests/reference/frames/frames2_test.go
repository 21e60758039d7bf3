//go:build reference

package frames_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/rules-rho/rules_rho/rho/link"
	"github.com/rules-rho/rules_rho/tests/link/harness"
)

func TestCAndGoGiveTheKnownFramesOfFormat2(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(os.Getenv("RHO_REFERENCE_DATA"), "frames2.json"))
	if err != nil {
		t.Fatal(err)
	}
	var frames []struct {
		Name           string
		Seq            uint8
		MsgID          uint16 `json:"msg_id"`
		TxID           uint16 `json:"tx_id"`
		Payload, Frame hexBytes
	}
	if err := json.Unmarshal(text, &frames); err != nil || len(frames) == 0 {
		t.Fatalf("no frames: %v", err)
	}
	framer := harness.NewFramer2(t)
	for _, known := range frames {
		for _, block := range []int{1, len(known.Frame)} {
			want := harness.FramerLine(known.MsgID, known.TxID, known.Payload, known.Frame)
			if got := framer.Run(t, known.Frame, len(known.Payload), block); got != want {
				t.Errorf("for %s, C gives\n%swant\n%s", known.Name, got, want)
			}
		}
		written, err := link.AppendFrame2(nil, link.Frame{MsgID: known.MsgID, TxID: known.TxID, Payload: known.Payload}, known.Seq)
		if err != nil || !bytes.Equal(written, known.Frame) {
			t.Errorf("%s is written as %x, %v", known.Name, written, err)
		}
		read, seq, err := link.Unframe2(nil, known.Frame)
		if err != nil || seq != known.Seq || read.MsgID != known.MsgID || read.TxID != known.TxID || !bytes.Equal(read.Payload, known.Payload) {
			t.Errorf("%s is read as %v, %d, %v", known.Name, read, seq, err)
		}
	}
}
