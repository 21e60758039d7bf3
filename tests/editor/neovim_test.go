package editor_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// neovim returns the one that tools/setup/neovim installs, or without micromamba the one on PATH.
func neovim(t *testing.T) string {
	if _, err := exec.LookPath("micromamba"); err != nil {
		return testenv.Tool(t, "nvim")
	}
	// Under Bazel the script is out of reach, and must have been run.
	if os.Getenv("TEST_SRCDIR") == "" {
		testenv.Run(t, "", "../../tools/setup/neovim")
	}
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	return testenv.Tool(t, filepath.Join(cache, "rules_rho", "neovim", "bin", "nvim"))
}

func TestNeovimWithTheLinesOfTheManual(t *testing.T) {
	home := t.TempDir()
	c := &client{t: t, dir: filepath.Join(home, "my robots"), save: awkwardly}
	c.write(monorepo)
	testenv.WriteFiles(t, home, map[string]string{
		".config/nvim/init.lua": testenv.CodeBlocks(t, "../../docs/editor.md", "lua")[0], "session.lua": read(t, "testdata/neovim.lua"),
	})
	cmd := exec.CommandContext(t.Context(), neovim(t), "--headless", "-n", "-S", filepath.Join(home, "session.lua"))
	cmd.Dir, cmd.Env = c.dir, []string{"HOME=" + home, "PATH=" + filepath.Dir(rho(t))}
	equal(t, strings.Split(testenv.Output(t, cmd), "\n"),
		"hint: 31 bytes, id 0x0200",
		`diagnostic: float unknown type "float"; write "f32"`, "hint: id 0x0200",
		"fixed: /*😀*/    gains: f32[AXES]", "hint: 31 bytes, id 0x0200",
		"definition: units.rho 4 Speed", "")
	renamed := strings.NewReplacer("Speeds", "Speeds", "Speed", "Pace")
	for _, name := range []string{units, motion, rover} {
		equal(t, []string{read(t, c.dir, name)}, awkwardly(renamed.Replace(monorepo[name])))
	}
}
