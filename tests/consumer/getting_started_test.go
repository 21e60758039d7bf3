//go:build e2e

package consumer

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

// block matches a fenced block, and the name of a file if the text before it ends in "`NAME`:".
var block = regexp.MustCompile("(?s)(?:`([^`\n]+)`:\n\n)?```(\\w+)\n(.*?)```\n")

// TestGettingStarted follows the page: it writes the named blocks, runs those
// marked sh, and looks for those marked text in the output of the commands before.
// rules_rho comes from a local git URL.
func TestGettingStarted(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(workspace.Root(), "docs/getting-started.md"))
	if err != nil {
		t.Fatal(err)
	}
	source, commit := snapshot(t)
	local := strings.NewReplacer("https://github.com/rules-rho/rules_rho.git", "file://"+source, `"COMMIT"`, `"`+commit+`"`)
	w := workspace.New(t, nil)
	var output string
	outputs := 0
	for _, match := range block.FindAllStringSubmatch(string(page), -1) {
		switch file, language, text := match[1], match[2], match[3]; {
		case language == "sh":
			output = testenv.Output(t, w.Shell(text))
		case language == "text":
			outputs++
			if !strings.Contains(output, text) {
				t.Errorf("the page promises\n%sbut the commands printed\n%s", text, output)
			}
		case file != "":
			w.Write(t, file, local.Replace(text))
		default:
			t.Fatalf("this block is no file, command or output:\n%s", text)
		}
	}
	if outputs == 0 {
		t.Error("the page shows no output, so nothing was checked")
	}
}
