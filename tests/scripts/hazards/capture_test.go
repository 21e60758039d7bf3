package hazards_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/runtime"
)

// everyConstruct makes the generator print all of its own text. Each of its names holds "zq".
const everyConstruct = `namespace zq.v1
enum MessageId { ZQ_ALL = 0x2000 }
enum ZqMode { ZQ_A = 1 }
union ZqChoice { zq_a: u16 = 1 }
message ZqRow { zq_a: bool[<=1] }
type ZqA = ZqRow[1]
type ZqB = ZqA[1]
type ZqC = ZqB[1]
message ZqAll { zq_a: ZqMode  zq_b: u16  zq_c: string[2]  zq_d: u16[<=1]  zq_e: ZqChoice  zq_f: ZqC[1]  zq_g: f64 }
rpc ZqCall { error { zq_a: u8 } }

const ZQ_OLD: u8 = 1 @deprecated("zq")
const ZQ_OLD_TEXT: string = "zq" @deprecated("zq")
enum ZqGear: i8 { ZQ_A = -1 @deprecated("zq") }
flags ZqBits: u16 { ZQ_A = 0x1 }
union ZqOpen { zq_a: u8 = 1 @range(1, 2)  reserved 2 }
message ZqGrown @id(0x0210) @deprecated("zq") {
    zq_a: ZqGear = ZQ_A
    zq_b: ZqBits = ZQ_A
    zq_c: u8[<=1] @range(1, 2)
    reserved 1
    zq_d: ZqOpen
    extensions { zq_e: ZqRow?  zq_f: string[2] = "zq"  zq_g: f32 = 1 @range(0, 1) }
}
rpc ZqSet { request { zq_a: ZqGrown }  response { zq_a: u8 = 1 } }
rpc ZqPut { upload  error { zq_a: u8 } }
rpc ZqGet { download }
service ZqEdge @edge { rpc ZqAsk { error { zq_a: u8 } } }
`

const everyConstructMain = `
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
static int zq_check_grown(void)
{
    static const uint8_t zq_known[] = {1, 255, 1,0, 0,0,0, 0, 9,0,0,0,5,6, 0,0,0,0,0, 'z','q', 0,0,0x80,0x3F};
    static ZqGrown zq_grown;
    static uint8_t zq_again[sizeof zq_known];
    return sizeof(ZqGear) == ZQ_OLD && sizeof(ZqBits) == 2 && ZqGrown_deserialize(zq_known, ZQ_GROWN_MIN_WIRE_SIZE, &zq_grown)
        && zq_grown.zq_a == ZQ_GEAR_ZQ_A && !zq_grown.zq_e.present && zq_grown.zq_d.as.unknown[1] == 6 && ZqGrown_validate(&zq_grown)
        && ZqGrown_serialize(&zq_grown, zq_again, sizeof zq_again) == sizeof zq_known && __builtin_memcmp(zq_known, zq_again, sizeof zq_known) == 0;
}
int zq_check(void)
{
    static const uint8_t zq_known[] = {1, 1,0,0,0, 2,1, 'h','i', 1,0,4,3, 1,0,0,0,6,5, 1,1,0,1, 0,0,0,0,0,0,0,0};
    static ZqAll zq_all;
    static uint8_t zq_again[sizeof zq_known];
    return sizeof(ZqMode) == 4 && sizeof zq_all.zq_d == 4 && sizeof(ZqChoice) == 6
        && ZqAll_deserialize(zq_known, sizeof zq_known, &zq_all) && zq_all.zq_b == 0x102
        && ZqAll_serialize(&zq_all, zq_again, sizeof zq_again) == sizeof zq_known
        && __builtin_memcmp(zq_known, zq_again, sizeof zq_known) == 0 && ZqAll_publish(&zq_all) == ROBOHUB_OK;
}
int main(void) { return !zq_check() || !zq_check_grown(); }
`

var (
	notCode    = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*|"(\\.|[^"\\\n])*"|#include[^\n]*`)
	identifier = regexp.MustCompile(`\b[A-Za-z_]\w*`)
	builtIn    = regexp.MustCompile(`^([uif](8|16|32|64)|bool|string|MessageId)$`)
)

// Every word of generated C, of the runtime's headers and of the compiler's macros is tried as each kind of name.
func TestNoWordOfOursCanBeCaptured(t *testing.T) {
	t.Parallel()
	rho, base := testenv.Program(t, "rho/cmd/rho"), t.TempDir()
	generateC(t, rho, base, "")
	words := wordsUnder(t, base)
	for _, compiler := range []string{"gcc", "clang"} {
		macros := testenv.Run(t, "", compiler, "-dM", "-E", "-include", "stdint.h", "-include", "stddef.h", "-xc", os.DevNull)
		for _, match := range regexp.MustCompile(`#define (\w+)`).FindAllStringSubmatch(macros, -1) {
			// Another version of a compiler has macros that we have not listed, and which get a warning.
			if strings.Contains("__GNUC__ __clang__ __ELF__ __SIZE_TYPE__ _STDINT_H _LP64", match[1]) || match[1][0] != '_' {
				words = append(words, match[1])
			}
		}
	}
	for role, declaration := range map[string]string{
		"constant": "const %s: u8 = 1 // %d\n",
		"c_name":   "const ZQ_SPELT%[2]d: u8 = 1 @c_name(%[1]q)\n",
		"field":    "message ZqHolder%[2]d { %[1]s: u16  zq: u8 }\n",
		"type":     "enum %s { ZQ%[2]d = 1 }\n",
	} {
		for round, group := range apartInEveryCase(words) {
			t.Run(fmt.Sprint(role, round), func(t *testing.T) {
				t.Parallel()
				var text strings.Builder
				for i, word := range group {
					// A constant is spelt in capitals, so no other word could be one.
					if role != "constant" || word == strings.ToUpper(word) {
						fmt.Fprintf(&text, declaration, word, i)
					}
				}
				dir := t.TempDir()
				generateC(t, rho, dir, text.String())
				buildAndRun(t, dir)
			})
		}
	}
}

func generateC(t *testing.T, rho, dir, more string) {
	if err := os.CopyFS(filepath.Join(dir, "runtime"), runtime.Sources); err != nil {
		t.Fatal(err)
	}
	testenv.WriteFiles(t, dir, map[string]string{"a.rho": everyConstruct + more})
	testenv.Run(t, dir, rho, "protocol", "generate", "--out", ".", "a.rho")
}

// wordsUnder returns the words of the headers and generated sources, apart from the schema's own.
func wordsUnder(t *testing.T, dir string) []string {
	found := map[string]bool{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".h" && !strings.HasPrefix(entry.Name(), "protocol") {
			return err
		}
		text, err := os.ReadFile(path)
		for _, word := range identifier.FindAllString(notCode.ReplaceAllString(string(text), " "), -1) {
			lower := strings.ToLower(word)
			if !builtIn.MatchString(word) && !strings.HasPrefix(lower, "message") && (strings.HasPrefix(lower, "rho_") || !strings.Contains(lower, "zq")) {
				found[word] = true
			}
		}
		return err
	})
	if err != nil || !found["RHO_PENDING"] || !found["rho_link_poll"] {
		t.Fatalf("found %d words: %v", len(found), err)
	}
	return append(slices.Sorted(maps.Keys(found)), "message", "SI", "packed", "mode", "unused", "used")
}

// apartInEveryCase groups words so that no two in a group differ only in case or underscores.
func apartInEveryCase(words []string) (groups [][]string) {
	seen := map[string]int{}
	for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
		key := strings.ToLower(strings.ReplaceAll(word, "_", ""))
		if seen[key] == len(groups) {
			groups = append(groups, nil)
		}
		groups[seen[key]] = append(groups[seen[key]], word)
		seen[key]++
	}
	return groups
}

func buildAndRun(t *testing.T, dir string) {
	const ours, theirs = "#include \"protocol_bus.h\"\n", "#include \"rho/bus.h\"\n#include \"rho/link.h\"\n"
	testenv.WriteFiles(t, dir, map[string]string{"main.c": ours + theirs + everyConstructMain, "other_order.c": theirs + ours})
	sources := []string{"main.c", "other_order.c", "protocol.c", "protocol_bus.c"}
	testenv.Run(t, dir, "gcc", slices.Concat(strictC, sources, []string{"-std=c99", "-fshort-enums", "runtime/src/bus.c", "-o", "program"})...)
	testenv.Output(t, exec.CommandContext(t.Context(), filepath.Join(dir, "program")))
	testenv.Run(t, dir, "clang", slices.Concat(strictC, sources, []string{"-fsyntax-only", "-ffreestanding", "-Os", "--target=thumbv7em-none-eabi"})...)
	testenv.Run(t, dir, "g++", slices.Concat(strictC, []string{"-fsyntax-only", "-xc++", "main.c", "other_order.c"})...)
}
