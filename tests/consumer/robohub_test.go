//go:build e2e && reference

package consumer

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testtext"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

const (
	robohubModule = `bazel_dep(name = "gazelle", version = "0.51.3")
bazel_dep(name = "rules_rho")
local_path_override(module_name = "rules_rho", path = %q)
`
	rootBuild = `load("@gazelle//:def.bzl", "gazelle")

# gazelle:prefix example.com/robohub
gazelle(name = "gazelle", gazelle = "@rules_rho//gazelle:gazelle_binary")
`
	languages = `bazel_dep(name = "rules_cc", version = "0.1.5")
bazel_dep(name = "rules_go", version = "0.62.0")
`
	cBuild = `load("@rules_cc//cc:cc_binary.bzl", "cc_binary")

cc_binary(name = "c", srcs = ["main.c"], deps = ["//:robohub_v1_c_rho"])
`
	// Each program prints a line per size, and per vector its bytes and whether they read back as the value.
	cProgram = `#include <stdio.h>
#include <string.h>

#include "robohub_v1_c_rho/protocol.h"

#define SIZE(T, constant) { T m = {0}; uint8_t b[4096]; printf(#T " %%d %%zu\n", constant, T##_serialize(&m, b, sizeof b)); }
#define VECTOR(T, ...) { \
    T m = __VA_ARGS__, back; uint8_t b[4096]; size_t n = T##_serialize(&m, b, sizeof b); \
    for (size_t i = 0; i < n; i++) printf("%%02x", b[i]); \
    puts(T##_deserialize(b, n, &back) && memcmp(&m, &back, sizeof m) == 0 ? " true" : " false"); }

int main(void) {
%s}
`
	goProgram = `package main

import (
	"encoding"
	"encoding/json"
	"fmt"

	"example.com/robohub"
)

type message[T any] interface {
	*T
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

func size[T any, P message[T]](name string, constant int) {
	bytes, _ := P(new(T)).MarshalBinary()
	fmt.Println(name, constant, len(bytes))
}

func vector[T comparable, P message[T]](value string) {
	var m, back T
	if err := json.Unmarshal([]byte(value), &m); err != nil {
		panic(err)
	}
	bytes, _ := P(&m).MarshalBinary()
	fmt.Printf("%%x %%t\n", bytes, P(&back).UnmarshalBinary(bytes) == nil && back == m)
}

func main() {
%s}
`
)

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// TestRoboHubInAFreshModule takes real schemas through Gazelle and Bazel.
func TestRoboHubInAFreshModule(t *testing.T) {
	data := workspace.Workspace{Dir: filepath.Join(os.Getenv("RHO_REFERENCE_DATA"), "robohub")}
	schemas, _ := filepath.Glob(filepath.Join(data.Dir, "*.rho"))
	if len(schemas) == 0 {
		t.Fatalf("%s has no schemas", data.Dir)
	}
	w := workspace.New(t, map[string]string{"MODULE.bazel": fmt.Sprintf(robohubModule, workspace.Root()), "BUILD.bazel": rootBuild})
	for _, schema := range schemas {
		w.Write(t, filepath.Base(schema), data.Read(t, filepath.Base(schema)))
	}
	w.Bazel(t, "run", "//:gazelle")
	w.Bazel(t, "build", "//...")

	var inC, inGo, want strings.Builder
	sizes := strings.Fields(data.Read(t, "sizes.tsv"))[2:]
	for row := range slices.Chunk(sizes, 2) {
		name, size := row[0], row[1]
		fmt.Fprintf(&inC, "SIZE(%s, %s_WIRE_SIZE)\n", name, strings.ToUpper(wordStart.ReplaceAllString(name, "${1}_$2")))
		fmt.Fprintf(&inGo, "size[robohub.%s](%[1]q, robohub.%[1]sWireSize)\n", name)
		fmt.Fprintln(&want, name, size, size)
	}
	var vectors struct {
		Messages []struct {
			Message, Bytes string
			Value          map[string]any
		}
	}
	if err := json.Unmarshal([]byte(data.Read(t, "vectors.json")), &vectors); err != nil || len(vectors.Messages) == 0 || len(sizes) == 0 {
		t.Fatalf("there are no vectors or no sizes: %v", err)
	}
	for _, vector := range vectors.Messages {
		value, _ := json.Marshal(vector.Value)
		fmt.Fprintf(&inC, "VECTOR(%s, %s)\n", vector.Message, initialiser(vector.Value))
		fmt.Fprintf(&inGo, "vector[robohub.%s](%q)\n", vector.Message, value)
		fmt.Fprintln(&want, vector.Bytes, true)
	}

	w.Write(t, "MODULE.bazel", w.Read(t, "MODULE.bazel")+languages)
	w.Write(t, "c/BUILD.bazel", cBuild)
	w.Write(t, "c/main.c", fmt.Sprintf(cProgram, &inC))
	w.Write(t, "edge/main.go", fmt.Sprintf(goProgram, &inGo))
	w.Bazel(t, "run", "//:gazelle")
	for _, program := range []string{"//c", "//edge"} {
		if diff := testtext.Diff(want.String(), w.Bazel(t, "run", program)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", program, diff)
		}
	}
}

// initialiser writes a JSON object of numbers and objects as C.
func initialiser(value any) string {
	fields, ok := value.(map[string]any)
	if !ok {
		return fmt.Sprint(value)
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		parts = append(parts, "."+name+" = "+initialiser(fields[name]))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
