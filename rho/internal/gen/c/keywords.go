package c

import (
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
)

// Adding a word to one of these sets renames what users' programs call.
var (
	// languageMembers holds what no C or C++ name can be, not even a struct's member.
	languageMembers = naming.NewWords(cKeywords, cppKeywords, cMacros, cIntegerNames())
	// languageGlobals holds what a type, enum constant or macro cannot be either.
	languageGlobals = naming.NewWords(cKeywords, cppKeywords, cMacros, cIntegerNames(), cLibrary)
)

const cKeywords = `auto break case char const continue default do double else enum extern float for goto if inline
	int long register restrict return short signed sizeof static struct switch typedef union unsigned void volatile while
	_Alignas _Alignof _Atomic _BitInt _Bool _Complex _Generic _Imaginary _Noreturn _Pragma _Static_assert _Thread_local
	asm typeof typeof_unqual __asm __asm__ __attribute__ __extension__ __inline __inline__ __restrict __typeof__`

const cppKeywords = `alignas alignof and and_eq bitand bitor bool catch char8_t char16_t char32_t class compl concept
	consteval constexpr constinit const_cast co_await co_return co_yield decltype delete dynamic_cast explicit export
	false friend mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public
	reinterpret_cast requires static_assert static_cast template this thread_local throw true try typeid typename using
	virtual wchar_t xor xor_eq`

// cMacros holds the object-like macros of compilers and of the usual headers.
const cMacros = `errno linux unix i386 mips sparc powerpc PPC AVR WIN32 NDEBUG complex imaginary noreturn
	stdin stdout stderr NULL EOF BUFSIZ FILENAME_MAX SEEK_SET SEEK_CUR SEEK_END EXIT_SUCCESS EXIT_FAILURE RAND_MAX
	NAN INFINITY HUGE_VAL M_PI M_E CLOCKS_PER_SEC PATH_MAX NAME_MAX LINE_MAX BIG_ENDIAN LITTLE_ENDIAN BYTE_ORDER
	CHAR_BIT CHAR_MIN CHAR_MAX SCHAR_MIN SCHAR_MAX UCHAR_MAX SHRT_MIN SHRT_MAX USHRT_MAX INT_MIN INT_MAX UINT_MAX
	LONG_MIN LONG_MAX ULONG_MAX LLONG_MIN LLONG_MAX ULLONG_MAX FLT_MIN FLT_MAX FLT_EPSILON DBL_MIN DBL_MAX DBL_EPSILON
	EACCES EAGAIN EBUSY EDOM EEXIST EILSEQ EINTR EINVAL EIO ENOENT ENOMEM EPERM ERANGE ETIMEDOUT
	__cplusplus __FILE__ __LINE__ __DATE__ __TIME__ __STDC__ __func__`

// cLibrary holds what the usual headers declare at file scope.
const cLibrary = `assert offsetof main std FILE va_list max_align_t nullptr_t time_t clock_t
	abort abs exit free index log malloc memcmp memcpy memmove memset printf puts rand remove rename signal strlen system time`

// cIntegerNames lists the types and limits of stdint.h and stddef.h.
func cIntegerNames() string {
	kinds := []string{"intptr", "uintptr", "intmax", "uintmax", "size", "ptrdiff", "wchar", "wint", "sig_atomic"}
	for _, family := range []string{"int", "uint", "int_least", "uint_least", "int_fast", "uint_fast"} {
		kinds = append(kinds, family+"8", family+"16", family+"32", family+"64")
	}
	var names []string
	for _, kind := range kinds {
		upper := strings.ToUpper(kind)
		names = append(names, kind+"_t", upper+"_MAX", upper+"_WIDTH", upper+"_C")
		if kind[0] != 'u' && kind != "size" {
			names = append(names, upper+"_MIN")
		}
	}
	return strings.Join(names, " ")
}
