package cortexm_test

import (
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// samples names those of measure_pump.c.
var samples = []string{"everything present", "nothing present", "an unknown arm", "no extensions"}

func TestPumpIsCloseToACodecWrittenByHand(t *testing.T) {
	const mostTimesAsMany = 1.2
	dir, m0 := t.TempDir(), processors[0]
	testenv.Run(t, ".", testenv.Program(t, "rho/cmd/rho"), "protocol", "generate", "--out", dir, "../schemas/pump.rho")
	for _, environment := range []string{"-fhosted", "-ffreestanding"} {
		counts := m0.trace(t, dir, append(m0.compile(dir, environment), "testdata/measure_pump.c", "testdata/by_hand.c"))
		for _, pair := range [][2]string{{"pump_v1_Pump_serialize", "write_by_hand"}, {"pump_v1_Pump_deserialize", "read_by_hand"}} {
			ours, theirs := counts[pair[0]], counts[pair[1]]
			if len(ours) != len(samples) || len(theirs) != len(samples) {
				t.Fatalf("%s were not called once for each sample: %v", pair, counts)
			}
			for i, sample := range samples {
				report, ratio := t.Logf, float64(ours[i])/float64(theirs[i])
				if ratio > mostTimesAsMany {
					report = t.Errorf
				}
				report("%s %s, %s: %d instructions, %.2f times the %d by hand", environment, pair[0], sample, ours[i], ratio, theirs[i])
			}
		}
	}
}
