package channel_test

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/cnode"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

// fuzzC builds a target of testdata, from arguments whose paths are the project's.
func fuzzC(t *testing.T, p cnode.Project, seeds [][]byte, args ...string) {
	for i, arg := range args {
		if folder, isInclude := strings.CutPrefix(arg, "-I"); isInclude {
			args[i] = "-I" + filepath.Join(p.Dir, folder)
		} else {
			args[i] = filepath.Join(p.Dir, arg)
		}
	}
	testenv.FuzzC(t, seeds, args...)
}

func TestCUnframerFuzzTarget(t *testing.T) {
	t.Parallel()
	random, seeds := rand.New(rand.NewPCG(3, 4)), [][]byte{}
	for range 100 {
		seeds = append(seeds, append([]byte{byte(random.Uint32()), byte(random.IntN(40))}, randomStream(t, random, 4, 600)...))
	}
	fuzzC(t, newProject(t, portsSchema), seeds, "-Irho/include", "fuzz_unframer.c", "rho/src/frame2.c", "rho/src/crc32.c")
}

func TestCChannelFuzzTarget(t *testing.T) {
	t.Parallel()
	random, seeds := rand.New(rand.NewPCG(5, 6)), [][]byte{}
	for range 500 {
		channel := byte(random.IntN(2) << 7)
		steps := []byte{channel, 0, 6, 1, 7, 0, 0, 0, 1}
		for range 60 {
			// Small numbers make versions, kinds and offsets that fit.
			payload := make([]byte, []int{1, 6, 10, 16, 20, 255}[random.IntN(6)])
			for i := range payload {
				payload[i] = byte(random.IntN(2) * random.IntN(2) * random.IntN(3))
			}
			kind := byte(random.IntN(15))
			if payload[0] = 1; kind <= 2 {
				payload[0] = byte(2 + random.IntN(8))
			}
			steps = append(append(steps, channel|byte(random.IntN(8)<<4)|kind, byte(random.IntN(2)<<5|random.IntN(4)), byte(len(payload))), payload...)
		}
		seeds = append(seeds, steps)
	}
	p := newProject(t, labSchema)
	fuzzC(t, p, seeds, append(p.Sources(t), "fuzz_channel.c")...)
}
