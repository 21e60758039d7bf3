package testenv

import (
	"flag"
	"log"
	"os"
)

// SeedFlag defines -seed for a package of tests. Its default is RHO_SEED, which CI sets, or else 0.
func SeedFlag() *uint64 {
	seed := flag.Uint64("seed", 0, "the first random seed; by default RHO_SEED, or else 0")
	if given := os.Getenv("RHO_SEED"); given != "" {
		if err := flag.Set("seed", given); err != nil {
			log.Fatalf("RHO_SEED=%s: %v", given, err)
		}
	}
	return seed
}
