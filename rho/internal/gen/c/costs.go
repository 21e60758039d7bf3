package c

import (
	"slices"

	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/wire/layout"
)

// These estimate the instructions of a copy on a Cortex-M0, as GCC compiles it with -Os.
// They only choose between copies that are all correct. tests/bench/cortexm counts the true ones.
const (
	// A load or a store reaches 31 bytes past a pointer. Just beyond, and from the end of what one addition
	// reaches, the compiler keeps a second pointer. In between it works out each byte's address.
	nearEnd, farEnd = 40, 256

	twoPointers    = 4  // to point at a target and a source
	callCode       = 7  // to pass those and a size, and call
	checksOfACodec = 12 // to call a public function, and that it runs before its first move
	sharedCode     = 81 // that rho_copy_for_long has
	blocksCode     = 39 // that rho_copy_blocks has
)

// isFar reports whether a copy is clearly shorter from pointers of its own.
func isFar(at, size int) bool {
	_, direct := unrolledRun(at, size)
	_, apart := unrolledRun(0, size)
	return size <= 32 && apart+2*twoPointers < direct
}

// unrolledRun returns the instructions that rho_copy has, and those that it runs.
func unrolledRun(at, size int) (code, instructions int) {
	const call, block = 8, 36
	if size <= 16 {
		code = unrolledBytes(at, size)
		return code, code
	}
	tail := call + unrolledBytes(at+size&^15, size%16)
	return tail + block, tail + size/16*block
}

func unrolledBytes(at, size int) int {
	far := max(0, min(at+size, farEnd)-max(at, nearEnd))
	return 2*size + twoPointers*far
}

// sharedInstructions returns those that rho_copy_for_long runs, at the worst alignment.
func sharedInstructions(size int) int {
	const call, aligning, block = 12, 17, 28
	rest := func(size int) int { return size/4*12 + size%4*4 }
	if size < 32 {
		return call + rest(size)
	}
	most := 0
	for ahead := range 4 {
		most = max(most, (size-ahead)/16*block+rest((size-ahead)%16))
	}
	return call + aligning + most
}

// sparedByText returns the instructions that rho_copy_text saves by counting up to 0.
func sparedByText(moves []layout.Move) (spared int) {
	for _, move := range withNested(moves) {
		if text, ok := move.(layout.Text); ok {
			spared += text.Length - 3
		}
	}
	return spared
}

// withNested returns a message's moves, and those of each message that it holds directly.
func withNested(moves []layout.Move) []layout.Move {
	all := slices.Clone(moves)
	for _, move := range moves {
		if nested, ok := move.(layout.Call); ok {
			all = append(all, nested.Moves...)
		}
	}
	return all
}

// sparedByBools returns the instructions that inlining rho_copy_bools saves. GCC would call it, if left to choose, for more than a few.
func sparedByBools(moves []layout.Move) int {
	const few, call, callOfItsMessage = 2, 4, 5
	count, holders := bools(withNested(moves)), 0
	for _, move := range moves {
		if nested, ok := move.(layout.Call); ok && bools(nested.Moves) > 0 {
			holders++
		}
	}
	if count <= few {
		return 0
	}
	return count*call + holders*callOfItsMessage
}

// versionAndBools returns the instructions that a nested message takes beside its share of a copy.
func versionAndBools(nested layout.Call) int { return 4 + 4*bools(nested.Moves) }

func bools(moves []layout.Move) (count int) {
	for _, move := range moves {
		if scalar, numbers := layout.Numbers(move); numbers == 1 && scalar == model.Bool {
			count++
		}
	}
	return count
}
