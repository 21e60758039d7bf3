//go:build e2e

package architecture_test

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var (
	fencedCode  = regexp.MustCompile("(?ms)^```.*?^```")
	inlineCode  = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// prose returns a page without its blocks of code, or "" if there is no such page.
func prose(files fs.FS, page string) string {
	text, _ := fs.ReadFile(files, page)
	return fencedCode.ReplaceAllString(string(text), "")
}

// anchors returns those that GitHub gives a page's headings.
func anchors(files fs.FS, page string) (all []string) {
	for _, match := range heading.FindAllStringSubmatch(prose(files, page), -1) {
		name := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		anchor := name
		for n := 1; slices.Contains(all, anchor); n++ {
			anchor = fmt.Sprint(name, "-", n)
		}
		all = append(all, anchor)
	}
	return all
}

// follow returns the files that a page's relative links reach, and the links that lead nowhere.
func follow(files fs.FS, page string) (reached, dead []string) {
	for _, match := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(prose(files, page), ""), -1) {
		if strings.Contains(match[1], "://") {
			continue
		}
		file, anchor, hasAnchor := strings.Cut(match[1], "#")
		target := page
		if file != "" {
			target = path.Join(path.Dir(page), file)
		}
		if _, err := fs.Stat(files, target); err != nil || hasAnchor && !slices.Contains(anchors(files, target), anchor) {
			dead = append(dead, match[1])
		} else {
			reached = append(reached, target)
		}
	}
	return reached, dead
}

func TestEveryLinkInTheManualResolves(t *testing.T) {
	root := os.DirFS("../..")
	listed, _ := follow(root, "README.md")
	for _, pattern := range []string{"README.md", "docs/*.md", "examples/*/README.md"} {
		pages, _ := fs.Glob(root, pattern)
		if len(pages) == 0 {
			t.Errorf("no page matches %s", pattern)
		}
		for _, page := range pages {
			if _, dead := follow(root, page); dead != nil {
				t.Errorf("%s has links that lead nowhere: %q", page, dead)
			}
			if path.Dir(page) == "docs" && !slices.Contains(listed, page) {
				t.Errorf("the README does not list %s", page)
			}
		}
	}
}

func TestADeadLinkIsFound(t *testing.T) {
	files := fstest.MapFS{
		"b.md": {Data: []byte("# The `node`'s end\n## Limits\n## Limits\n```sh\n# comment\n```\n")},
		"docs/a.md": {Data: []byte("# A\n[`x`](../b.md#the-nodes-end) [x](../b.md#limits-1) [x](#a) [x](../docs) [x](https://example.com) `f[0](x)`\n" +
			"[x](b.md) [x](#limits) ![x](a.png) [x](../b.md#comment)\n")},
	}
	want := []string{"b.md", "#limits", "a.png", "../b.md#comment"}
	if _, dead := follow(files, "docs/a.md"); !slices.Equal(dead, want) {
		t.Errorf("found %q, want %q", dead, want)
	}
}
