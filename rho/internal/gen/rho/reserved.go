package rho

import "github.com/rules-rho/rules_rho/rho/internal/base/naming"

// Adding a word to one of these sets renames what users' programs call.
var (
	// keywords holds what no Rho name can be, not even a struct's field.
	keywords = naming.NewWords(rhoKeywords)
	// reservedGlobals holds what a struct, function or constant cannot be either.
	reservedGlobals = naming.NewWords(rhoKeywords, rhoPredeclared)
	// rewritten holds the names that Rho's compiler takes for C's or its own, and so spells differently where they are used.
	rewritten = naming.NewWords(rhoRewritten)
	// goGlobals holds what the Go from Rho's compiler declares, imports or relies on at the top level.
	goGlobals = naming.NewWords(rhoGoGlobals)
)

const rhoRewritten = `_Bool char short int long float double signed unsigned size_t
	int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t
	NULL printf sprintf fprintf puts putchar rho_print rho_concat read_file write_file get_args`

const rhoGoGlobals = `Request Response RhoUnit AppMain AppInit main init abort panicf fmt os strconv strings
	any bool byte error string int int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 true false nil len append`

const rhoKeywords = `break const continue else enum extern false fn for if import include let match module return
	reverse route step struct true type var while _`

const rhoPredeclared = `as main void bool string u8 u16 u32 u64 i8 i16 i32 i64 f32 f64
	strlen str_at str_from_byte str_slice f32_to_bits f32_from_bits f64_to_bits f64_from_bits`
