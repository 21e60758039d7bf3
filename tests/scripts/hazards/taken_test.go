package hazards_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// A constant named as a macro of this machine's real headers is either escaped or warned of.
func TestMacrosOfRealHeadersAreKnown(t *testing.T) {
	t.Parallel()
	rho := testenv.Program(t, "rho/cmd/rho")
	for compiler, headers := range map[string]string{
		"arm-none-eabi-gcc":        "limits.h math.h stdio.h stdlib.h errno.h time.h float.h",
		"avr-gcc -mmcu=atmega328p": "avr/io.h",
	} {
		args := append(strings.Fields(compiler), "-dM", "-E", "-xc", os.DevNull)
		for header := range strings.FieldsSeq(headers) {
			args = append(args, "-include", header)
		}
		var names []string
		for _, match := range regexp.MustCompile(`(?m)^#define ([A-Z][A-Z0-9_]*)[ (]`).FindAllStringSubmatch(testenv.Run(t, "", args[0], args[1:]...), -1) {
			if !regexp.MustCompile(`_H_?$`).MatchString(match[1]) {
				names = append(names, match[1])
			}
		}
		if len(names) < 200 {
			t.Fatalf("%s has only %d macros", compiler, len(names))
		}
		// One run gives 50 warnings at most.
		for ; len(names) > 0; names = names[min(50, len(names)):] {
			group, dir := names[:min(50, len(names))], t.TempDir()
			testenv.WriteFiles(t, dir, map[string]string{"a.rho": "const " + strings.Join(group, ": u8 = 1\nconst ") + ": u8 = 1\n"})
			warnings, err := exec.CommandContext(t.Context(), rho, "protocol", "generate", "--out", dir, dir+"/a.rho").CombinedOutput()
			if err != nil {
				t.Fatalf("%v: %s", err, warnings)
			}
			header, err := os.ReadFile(dir + "/protocol.h")
			if err != nil {
				t.Fatal(err)
			}
			for _, name := range group {
				if !strings.Contains(string(warnings), fmt.Sprintf("constant %q is", name)) && !strings.Contains(string(header), "#define "+name+"_ ") {
					t.Errorf("%s of %s passes in silence", name, compiler)
				}
			}
		}
	}
}
