package cortexm_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

var (
	pairs  = flag.Int("pairs", 200, "how many random pairs of messages to measure, without -short")
	batch  = flag.Int("batch", 25, "how many pairs to compile together")
	record = flag.String("record", "", "a rho command whose instructions to write to the files of ceilings")
)

func TestAnyPairOfTheSizesOfSmallAndLarge(t *testing.T) {
	holdPairs(t, 0, 790, 0, "testdata/release_instructions.txt")
}

// Each string, bool and nested message has code of its own, so these take more flash.
func TestCrowdedPairs(t *testing.T) {
	holdPairs(t, firstCrowded, 1110, 1, "testdata/release_instructions_crowded.txt")
}

// holdPairs checks the pairs from a seed on. The file has a line for each: the instructions
// that the release's code takes to write and read the small message, and then the large.
func holdPairs(t *testing.T, firstSeed, mostFlash, spareInstructions int, ceilingsFile string) {
	count := *pairs
	if testing.Short() {
		count = *batch
	}
	if *record != "" {
		var lines strings.Builder
		for _, cost := range measurePairs(t, *record, firstSeed, count) {
			fmt.Fprintln(&lines, strings.Trim(fmt.Sprint(cost.instructions), "[]"))
		}
		testenv.WriteFiles(t, ".", map[string]string{ceilingsFile: lines.String()})
		return
	}
	ceilings, err := os.Open(ceilingsFile)
	if err != nil {
		t.Fatal(err)
	}
	defer ceilings.Close()
	for i, cost := range measurePairs(t, testenv.Program(t, "rho/cmd/rho"), firstSeed, count) {
		seed := firstSeed + i
		var most [4]int
		if _, err := fmt.Fscan(ceilings, &most[0], &most[1], &most[2], &most[3]); err != nil {
			t.Fatalf("%s, seed %d: %v", ceilingsFile, seed, err)
		}
		t.Logf("seed %d: %d bytes, %v instructions, beside the release's %v", seed, cost.flash, cost.instructions, most)
		within := cost.flash <= mostFlash
		for i := range most {
			most[i] += spareInstructions
			within = within && cost.instructions[i] <= most[i]
		}
		if !within {
			t.Errorf("%d bytes and %v instructions, where %d and %v are allowed, for\n%s", cost.flash, cost.instructions, mostFlash, most, pairSchema(seed))
		}
	}
}

func pairSchema(seed int) string {
	small, large := randomPair(seed)
	return small.declaration(fmt.Sprint("Small", seed)) + large.declaration(fmt.Sprint("Large", seed))
}

type pairCost struct {
	flash        int
	instructions [4]int
}

// measurePairs returns what the pair of each of count seeds costs on a Cortex-M0.
func measurePairs(t *testing.T, rho string, firstSeed, count int) (costs []pairCost) {
	for first := firstSeed; first < firstSeed+count; first += *batch {
		costs = append(costs, measureBatch(t, rho, first, min(first+*batch, firstSeed+count))...)
	}
	var flash []int
	var instructions [4]int
	for _, cost := range costs {
		flash = append(flash, cost.flash)
		for i, n := range cost.instructions {
			instructions[i] += n
		}
	}
	slices.Sort(flash)
	t.Logf("%d pairs take from %d to %d bytes, with a median of %d; in all %v instructions", count, flash[0], flash[count-1], flash[count/2], instructions)
	return costs
}

func measureBatch(t *testing.T, rho string, first, end int) (costs []pairCost) {
	schema, calls := "namespace pairs.v1\nenum Health { GOOD = 0 }\n", ""
	for seed := first; seed < end; seed++ {
		small, large := randomPair(seed)
		schema += pairSchema(seed)
		calls += fmt.Sprintf("MEASURE(Small%d, 17, %s)\nMEASURE(Large%[1]d, 298, %[3]s)\n", seed, small.preparation("in->"), large.preparation("in->"))
	}
	dir, m0 := t.TempDir(), processors[0]
	testenv.WriteFiles(t, dir, map[string]string{"pairs.rho": schema, "pairs.h": calls})
	testenv.Run(t, dir, rho, "protocol", "generate", "--out", ".", "pairs.rho")
	// One pair may not borrow the code of another that happens to be the same.
	object := filepath.Join(dir, "protocol.o")
	testenv.Run(t, dir, "arm-none-eabi-gcc", append(m0.compile(dir, "-fhosted"), "-fno-ipa-icf", "-c", "-o", object)...)
	link := append(m0.flags(dir, "-fhosted"), object)
	placings := 8
	if testing.Short() {
		placings = 2
	}
	counts := m0.trace(t, dir, slices.Concat(link, []string{"testdata/measure_pairs.c", fmt.Sprint("-DPLACINGS=", placings)}))
	for seed := first; seed < end; seed++ {
		messages := []string{fmt.Sprint("Small", seed), fmt.Sprint("Large", seed)}
		cost := pairCost{flash: codecFlash(t, link, "pairs_v1_", messages)}
		for i := range cost.instructions {
			function := "pairs_v1_" + messages[i/2] + []string{"_serialize", "_deserialize"}[i%2]
			if len(counts[function]) != placings {
				t.Fatalf("%s was called %d times", function, len(counts[function]))
			}
			cost.instructions[i] = slices.Max(counts[function])
		}
		costs = append(costs, cost)
	}
	return costs
}

func TestTheSharedCopyAtEveryAlignment(t *testing.T) {
	dir, m0 := generateC(t, testenv.Program(t, "rho/cmd/rho"), absolute(t, "testdata/long.rho")), processors[0]
	trace := m0.run(t, dir, append(m0.compile(dir, "-fhosted"), "testdata/long.c"))
	if !slices.ContainsFunc(trace, func(function string) bool { return strings.HasPrefix(function, "rho_copy_for_long") }) {
		t.Error("the message does not use it")
	}
}
