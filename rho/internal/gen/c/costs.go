package c

// These estimate the instructions of a copy on a Cortex-M0, as GCC compiles it with -Os.
// They only choose between copies that are all correct. tests/bench/cortexm counts the true ones.
const (
	// A load or a store reaches 31 bytes past a pointer. Just beyond, and from the end of what one addition
	// reaches, the compiler keeps a second pointer. In between it works out each byte's address.
	nearEnd, farEnd = 40, 256

	twoPointers    = 4  // to point at a target and a source
	callCode       = 7  // to pass those and a size, and call
	checksOfACodec = 16 // to call a public function, and that it runs before its first move
	sharedCode     = 92 // that rho_copy_for_long has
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
	const call, aligning, block = 14, 18, 28
	rest := func(size int) int { return size/8*20 + size%8*4 }
	if size < 32 {
		return call + rest(size)
	}
	most := 0
	for ahead := range 4 {
		most = max(most, (size-ahead)/16*block+rest((size-ahead)%16))
	}
	return call + aligning + most
}
