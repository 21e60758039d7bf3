//go:build e2e

package consumer

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

func firmwareModule(t *testing.T) *workspace.Workspace {
	w := workspace.New(t, fixture(t, "firmware", "{OVERRIDE}", localOverride(), "{GCC}", testenv.Tool(t, "arm-none-eabi-gcc")))
	testenv.Run(t, w.Dir, "chmod", "+x", "toolchain/gcc.sh", "bare/flasher.sh")
	if !testing.Short() {
		w.Write(t, "MODULE.bazel", w.Read(t, "MODULE.bazel")+w.Read(t, "riscv/module.txt"))
	}
	return w
}

// wantWords looks for texts in an output, in which any run of white space stands for one space.
func wantWords(t *testing.T, got string, wants ...string) {
	t.Helper()
	words := strings.Join(strings.Fields(got), " ")
	if missing := slices.DeleteFunc(wants, func(want string) bool { return strings.Contains(words, want) }); len(missing) > 0 {
		t.Errorf("there is none of %q in:\n%s", missing, got)
	}
}

func TestFirmware(t *testing.T) {
	w := firmwareModule(t)
	testFirmware(t, w)
	if testing.Short() {
		return
	}
	t.Run("more boards", func(t *testing.T) { testMoreBoards(t, w) })
	t.Run("RISC-V compilers", func(t *testing.T) { testRISCVToolchainSources(t, w) })
	t.Run("the oldest Bazel", func(t *testing.T) {
		old := workspace.Open(t, firmwareModule(t).Dir)
		old.Version = oldestBazel
		testFirmware(t, old)
		testMoreBoards(t, old)
	})
	t.Run("clangd", testClangd)
}

func testFirmware(t *testing.T, w *workspace.Workspace) {
	t.Run("outputs", func(t *testing.T) { testFirmwareOutputs(t, w) })
	t.Run("refusals", func(t *testing.T) { testFirmwareRefusals(t, w) })
	t.Run("emulator", func(t *testing.T) { testEmulator(t, w) })
	t.Run("run", func(t *testing.T) {
		callMotor(t, w, "cortex_m0")
		callMotor(t, w, "cortex_m0", "--uart=unix://"+filepath.Join(t.TempDir(), "u"))
	})
	t.Run("flash", func(t *testing.T) {
		// The firmware's .bin is refused, and the command does not need it.
		got := w.Bazel(t, "run", "//bare:flash", "--", "--serial", "a b")
		size := len(w.Read(t, "bazel-bin/bare/far.hex"))
		wantWords(t, got, fmt.Sprintf("<bare/far.hex> <program {bare/far.elf}; it's $HOME> <--serial> <a b> %d", size))
	})
	t.Run("the host's coverage and sanitizers are ignored", func(t *testing.T) {
		w.Bazel(t, "build", "//node:library_m0")
		plain := w.Read(t, "bazel-bin/node/library_m0.hex")
		w.Bazel(t, "build", "//node:library_m0", "--collect_code_coverage", "--instrumentation_filter=.", "--features=asan",
			"--copt=-fsanitize=address", "--copt=-DADDRESS_SANITIZER", "--conlyopt=--coverage", "--cxxopt=-fsanitize=undefined",
			"--linkopt=-fsanitize=address,undefined", "--linkopt=-static-libasan", "--linkopt=-lubsan")
		if w.Read(t, "bazel-bin/node/library_m0.hex") != plain {
			t.Error("the image changed")
		}
	})
}

func testFirmwareOutputs(t *testing.T, w *workspace.Workspace) {
	w.Bazel(t, "build", "//bare:ours", "//bare:ours.map", "//bare:theirs", "//bare:theirs.map", "//bare:stripped",
		"//bare:far.hex", "//bare:far_without_bin", "//bare:warns_m0")
	output := func(name string) string { return w.Read(t, "bazel-bin/bare/"+name) }

	t.Run("images are objcopy's, with or without tool_paths", func(t *testing.T) {
		for image, format := range map[string]string{
			"ours.bin": "binary", "ours.hex": "ihex", "theirs.bin": "binary", "theirs.hex": "ihex", "far.hex": "ihex", "far_without_bin.hex": "ihex",
		} {
			path := filepath.Join(t.TempDir(), image)
			testenv.Run(t, w.Dir, "arm-none-eabi-objcopy", "-O", format, "bazel-bin/bare/"+image[:len(image)-len("bin")]+"elf", path)
			if want, err := os.ReadFile(path); err != nil || len(want) < 4000 || output(image) != string(want) {
				t.Errorf("%s differs: %v", image, err)
			}
		}
	})
	t.Run("the report goes by addresses", func(t *testing.T) {
		wantWords(t, output("ours.size.txt"), ".init_array 4 0", ".ramfunc 1024 1024")
	})
	t.Run("link map", func(t *testing.T) {
		wantWords(t, output("ours.map"), "Memory Configuration", "bare.o", "lookup_table")
		wantWords(t, output("theirs.map"), "generate_linkmap", "3000 lookup_table")
	})
	t.Run("the uf2 has the far word and the family", func(t *testing.T) {
		uf2 := []byte(output("far_without_bin.uf2"))
		word := func(offset int) uint32 { return binary.LittleEndian.Uint32(uf2[len(uf2)-512+offset:]) }
		if got := []uint32{word(12), word(28), word(32 + 0x14)}; !slices.Equal(got, []uint32{0x10001000, 0xada52840, 0x12345678}) {
			t.Errorf("the last block's address, family and word are %#x", got)
		}
	})
	t.Run("debug information is in the ELF alone", func(t *testing.T) {
		for name, want := range map[string]bool{"ours": true, "stripped": false} {
			file, err := elf.NewFile(strings.NewReader(output(name + ".elf")))
			if err != nil || (file.Section(".debug_line") != nil) != want {
				t.Errorf("%s.elf: %v; want debug information: %v", name, err, want)
			}
		}
		if output("ours.bin") != output("stripped.bin") || output("ours.hex") != output("stripped.hex") {
			t.Error("debug information changed an image")
		}
	})
}

func testFirmwareRefusals(t *testing.T, w *workspace.Workspace) {
	refusals := map[string][]string{
		"far":               {"//bare:far: a .bin would be 268439576 bytes", ".uicr is loaded at 0x10001014"},
		"over_flash":        {"over max_flash = 4000", "3000 .text lookup_table 1024 .ramfunc fast"},
		"over_ram.elf":      {"3028 bytes of RAM, which is 1 over max_ram = 3027", "2000 .bss sample_buffer 1024 .ramfunc fast"},
		"strict_compile_m0": {"-Werror=unused-variable"},
		"strict_link_m0":    {"cannot find entry symbol nowhere", "Linking bare/strict_link failed"},
		"bad_format":        {`has "srec"`},
		"bad_family":        {"Write the family's 32-bit ID"},
		"no_uf2":            {`with "uf2" in its`},
	}
	args, wants := []string{"build", "--keep_going"}, []string(nil)
	for target, texts := range refusals {
		args, wants = append(args, "//bare:"+target), append(wants, texts...)
	}
	out, err := w.Command(args...).CombinedOutput()
	if err == nil {
		t.Error("the build passed")
	}
	wantWords(t, string(out), wants...)
}
