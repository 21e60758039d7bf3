package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/internal/gen"
	"github.com/rules-rho/rules_rho/rho/internal/tool/output"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// generate imports a sample, and writes a target's code into a folder.
func generate(t *testing.T, sample, target, folder string) {
	imported := t.TempDir()
	var said bytes.Buffer
	if run([]string{"-o", imported, filepath.Join(testdata, sample, samples[sample])}, &said, &said) != 0 {
		t.Fatal(&said)
	}
	s, err := schema.Loader{}.Load(imported)
	if err != nil {
		t.Fatal(err)
	}
	files, err := gen.Tree(s, target, gen.Options{})
	if err == nil {
		_, err = output.Write(folder, files)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func expectLines(t *testing.T, got string, want ...string) {
	t.Helper()
	if want := strings.Join(want, "\n") + "\n"; strings.ReplaceAll(got, " ", "") != strings.ReplaceAll(want, " ", "") {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestProtobufInCHasNanopbsSizesAndOurBytes(t *testing.T) {
	folder := t.TempDir()
	generate(t, "pump", "c", folder)
	// Debian's protoc comes without these.
	const header = `syntax = "proto3"; package google.protobuf; `
	testenv.WriteFiles(t, folder, map[string]string{
		"google/protobuf/empty.proto":     header + "message Empty {}",
		"google/protobuf/timestamp.proto": header + "message Timestamp { int64 seconds = 1; int32 nanos = 2; }",
	})
	testenv.Run(t, filepath.Join(testdata, "pump"), "nanopb_generator.py", "-q", "-I.", "-I"+folder, "-D", folder,
		"pump/pump.proto", "pump/settings.proto", "google/protobuf/timestamp.proto", "google/protobuf/empty.proto")
	testenv.Run(t, folder, "gcc", slices.Concat(testenv.StrictC(), []string{
		"-std=c11", "-isystem", ".", "-o", "program", filepath.Join(testdata, "pump.c"), "pump/v2/protocol.c", "google/protobuf/protocol.c",
	})...)
	expectLines(t, testenv.Run(t, folder, filepath.Join(folder, "program")),
		"02 01 6e6f727468 013412 0100 02fe 0000 010203 0100 090000 0100 6869 0000 0a000000 0000c03f",
		"02 01000000 b0ff 0000c03f 61206200 0000")
}

func TestMAVLinkInGoHasItsWidthsDefaultsAndRanges(t *testing.T) {
	folder := t.TempDir()
	generate(t, "drone", "go", filepath.Join(folder, "protocol"))
	program, err := os.ReadFile(filepath.Join(testdata, "drone.go.txt"))
	if err != nil {
		t.Fatal(err)
	}
	testenv.WriteFiles(t, folder, map[string]string{"go.mod": "module example.com/imported\ngo 1.24\n", "main.go": string(program)})
	expectLines(t, testenv.Run(t, folder, "go", "run", "."),
		"01 0100 03 <nil>",
		"11000 01 02 8813 000000 00000000 0000 2c01 01000100 0000 0000003f <nil> <nil>",
		"true")
}
