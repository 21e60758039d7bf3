package naming

// Adding a word to one of these sets renames what users' programs call.
var (
	// RhoKeywords holds what no Rho name can be, not even a struct's field.
	RhoKeywords = NewWords(rhoKeywords)
	// RhoGlobals holds what a struct, function or constant cannot be either.
	RhoGlobals = NewWords(rhoKeywords, rhoPredeclared)
)

const rhoKeywords = `break const continue else enum extern false fn for if import include let match module return
	reverse route step struct true type var while _`

const rhoPredeclared = `as main void bool string u8 u16 u32 u64 i8 i16 i32 i64 f32 f64
	strlen str_at str_from_byte str_slice f32_to_bits f32_from_bits f64_to_bits f64_from_bits`
