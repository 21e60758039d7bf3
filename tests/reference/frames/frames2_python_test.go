//go:build reference

package frames_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

const knownFramesInPython = `
import json, sys
from rho_link.core.frames import Frame, decode, encode

with open(sys.argv[1]) as file:
    rows = json.load(file)
assert rows
for row in rows:
    frame, line = Frame(2, row["msg_id"], row["tx_id"], bytes.fromhex(row["payload"]), row["seq"]), bytes.fromhex(row["frame"])
    assert encode(frame) == line and decode(line[1:-1]) == frame, row["name"]
`

func TestPythonGivesTheKnownFramesOfFormat2(t *testing.T) {
	known := filepath.Join(os.Getenv("RHO_REFERENCE_DATA"), "frames2.json")
	testenv.Output(t, testenv.OldestPython.Command(t, "../../../rho/runtime/python", "-c", knownFramesInPython, known))
}
