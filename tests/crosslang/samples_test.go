package crosslang_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

const goModule = "random.test"

// A sample is a random schema with its options. Its seed fixes its trials too.
type sample struct {
	*rs.Schema
	seed            uint64
	random          *rand.Rand
	aligned, native bool
	cPrefixes       map[*rs.Namespace]string
}

func newSample(seed uint64) *sample {
	s := &sample{
		Schema: rs.New(seed), seed: seed, random: rand.New(rand.NewPCG(seed, 1)),
		aligned: seed%3 == 1, native: seed%4 == 2, cPrefixes: map[*rs.Namespace]string{},
	}
	if seed%5 == 3 || slices.ContainsFunc(s.Types(rs.Enum, rs.Message, rs.Union), s.HasTwin) {
		for i, namespace := range s.Namespaces {
			s.cPrefixes[namespace] = []string{"Acme", "n_", "Z9_"}[i]
		}
	}
	return s
}

func (s *sample) messages() []*rs.Type { return s.Types(rs.Message) }

// folder returns where a part of the sample lies within its batch: "schema", or a target's output.
func (s *sample) folder(part string) string { return fmt.Sprintf("%s/s%d", part, s.seed) }

// namespaceFolder returns where a namespace's C or Go lies.
func (s *sample) namespaceFolder(target string, namespace *rs.Namespace) string {
	if len(s.Namespaces) == 1 {
		return s.folder(target)
	}
	return path.Join(s.folder(target), strings.ReplaceAll(namespace.Name, ".", "/"))
}

func (s *sample) rootPath() string { return s.folder("schema") + "/" + s.Root().Path }

// input returns the root file or the whole folder, which are two ways to name one schema.
func (s *sample) input() string { return []string{s.rootPath(), s.folder("schema")}[s.seed%2] }

func (s *sample) options() []string {
	var options []string
	if s.aligned {
		options = append(options, "--c-layout=aligned")
	}
	if s.native {
		options = append(options, "--go-strings=native")
	}
	if s.seed%5 >= 3 {
		options = append(options, "--go-runtime=shared")
	}
	for _, namespace := range s.Namespaces {
		if prefix := s.cPrefixes[namespace]; prefix != "" {
			options = append(options, "--c-prefix="+strings.TrimPrefix(namespace.Name+"="+prefix, "="))
		}
	}
	return options
}

func (s *sample) generate(t *testing.T, rho, dir string) {
	testenv.WriteFiles(t, filepath.Join(dir, s.folder("schema")), s.Sources())
	for _, target := range []string{"c", "go", "rho"} {
		testenv.Run(t, dir, rho, append([]string{"protocol", "generate", "--target", target, "--out", s.folder(target), s.input()}, s.options()...)...)
	}
}

// prefix returns "telemetry_v1" for telemetry.v1.
func prefix(namespace *rs.Namespace) string {
	if namespace.Name == "" {
		return "protocol"
	}
	return strings.ReplaceAll(rs.Snake(namespace.Name), ".", "_")
}

// escape adds "_" to a name that is in one of the lists. Each target's lists hold
// only randschema's words, and are kept apart from the product's so as to check them.
func escape(name string, lists ...string) string {
	if slices.Contains(strings.Fields(strings.Join(lists, " ")), name) {
		return name + "_"
	}
	return name
}
