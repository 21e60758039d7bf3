package main

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

func TestAHugeFileIsRefusedUnread(t *testing.T) {
	if testenv.RanCapped(t) {
		return
	}
	for huge, input := range map[string]string{"a.proto": "a.proto", "a.options": "a.proto", "a.xml": "a.xml"} {
		t.Chdir(t.TempDir())
		testenv.WriteFiles(t, ".", map[string]string{"a.proto": `syntax = "proto3";`, huge: ""})
		if err := os.Truncate(huge, 8<<30); err != nil {
			t.Fatal(err)
		}
		var said strings.Builder
		if status := run([]string{input}, io.Discard, &said); status != 1 || !strings.Contains(said.String(), "limit of 16 MiB") {
			t.Errorf("%s gave the status %d: %.500s", huge, status, &said)
		}
	}
}
