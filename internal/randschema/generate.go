package randschema

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

type generator struct {
	*rand.Rand
	*Schema
	file *File
	// names holds the names taken in the whole schema, and ids the ids.
	names names
	ids   map[uint16]bool
	// lastService may be in any namespace so far.
	lastService string
	// serial numbers the names and ids that annotations give.
	serial int
}

// Options narrow or widen what a schema may have.
type Options struct {
	// Plain leaves out typed enums, flags, options, defaults, reserved bytes, extensions and annotations.
	Plain bool
	// Small leaves out f64 and large fields, for a processor such as AVR.
	Small bool
	// Services gives some rpcs a transfer. It also adds two services to the root: the node's, with
	// events, an upload and a download, and one with @edge, with events and rpcs.
	Services bool
	// FormerNames puts @was on some fields, arms and values.
	FormerNames bool
}

// names is a set of names that differ in more than case and underscores.
type names map[string]bool

func (n names) add(name string) bool {
	key := strings.ToLower(strings.ReplaceAll(name, "_", ""))
	added := !n[key]
	n[key] = true
	return added
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func oneIn(r *rand.Rand, n int) bool { return r.IntN(n) == 0 }

// sometimes is true one time in n, and never in a plain schema.
func (g *generator) sometimes(n int) bool { return !g.Plain && oneIn(g.Rand, n) }

// fresh takes a word that is not in use. If that proves hard, it numbers one.
func (g *generator) fresh(taken names, words []string) string {
	for try := 0; ; try++ {
		name := pick(g.Rand, words...)
		if try > 20 {
			name = fmt.Sprint(name, "x", try)
		}
		if taken.add(name) {
			return name
		}
	}
}

// New returns the valid schema that a seed stands for. Schemas of different
// seeds share no namespace, so they can be linked into one program.
// Of any five seeds in a row, one is plain and two are small.
func New(seed uint64) *Schema {
	return NewWith(seed, Options{Plain: seed%5 == 0, Small: seed%5%2 == 1})
}

// NewWith is New with options that the seed does not choose.
func NewWith(seed uint64, options Options) *Schema {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), Schema: &Schema{Options: options}, names: names{}, ids: map[uint16]bool{}}
	g.addNamespaces(seed)
	paths := names{}
	for _, namespace := range g.Namespaces {
		for range 1 + g.IntN(2) {
			g.file = &File{Path: g.fresh(paths, fileWords) + ".rho", Namespace: namespace, Style: g.Uint64()}
			for i, earlier := range g.Files {
				if i == len(g.Files)-1 || oneIn(g.Rand, 2) {
					g.file.Includes = append(g.file.Includes, earlier)
				}
			}
			g.Files = append(g.Files, g.file)
			g.fillFile()
		}
	}
	if oneIn(g.Rand, 3) {
		g.numberMessages()
	}
	// These come last, so that they only add to what the seed gives without them.
	if options.Services {
		g.addServices()
	}
	if options.FormerNames {
		g.giveFormerNames()
	}
	return g.Schema
}

func (g *generator) addNamespaces(seed uint64) {
	if oneIn(g.Rand, 8) {
		g.Namespaces = []*Namespace{{Version: 1}}
		return
	}
	for taken, count := (names{}), pick(g.Rand, 1, 1, 2, 3); len(g.Namespaces) < count; {
		namespace := &Namespace{Name: fmt.Sprintf("%s.s%d", pick(g.Rand, namespaceWords...), seed), Version: 1}
		if !oneIn(g.Rand, 6) {
			namespace.Version = pick[uint8](g.Rand, 0, 1, 1, 2, 128, 255)
			namespace.Name += fmt.Sprint(".v", namespace.Version)
		}
		if taken.add(namespace.Name) {
			g.Namespaces = append(g.Namespaces, namespace)
		}
	}
}

func (g *generator) fillFile() {
	for range g.IntN(3) {
		g.addConstant()
	}
	for range 1 + g.IntN(5) {
		g.addType(pick(g.Rand, Enum, Union, Message, Message))
	}
	if g.file.Namespace == g.Namespaces[len(g.Namespaces)-1] {
		g.addType(Message)
	}
	for range pick(g.Rand, 0, 0, 1, 2) {
		g.addRPC()
	}
	if oneIn(g.Rand, 6) {
		g.addAttribute()
	}
}
