package testenv

import (
	"os"
	"regexp"
	"testing"
)

// CodeBlocks returns the fenced blocks of one language in a Markdown file. There must be one.
func CodeBlocks(t testing.TB, path, language string) (blocks []string) {
	t.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllSubmatch(page, -1) {
		blocks = append(blocks, string(match[1]))
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no %s code", path, language)
	}
	return blocks
}
