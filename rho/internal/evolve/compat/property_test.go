package compat_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// editor makes random schemas and edits.
type editor struct {
	*rand.Rand
	serial int
}

func (e *editor) next() int {
	e.serial++
	return e.serial
}

// name has letters alone, so that its upper snake case is plain.
func (e *editor) name(first string) string {
	return first + strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, fmt.Sprint(e.next()))
}

// retype gives a part a random type, from among the declarations before its own.
func (e *editor) retype(p *part, earlier []decl) {
	p.scalar, p.held, p.length, p.bound = pick(e.Rand, slices.Sorted(maps.Keys(scalarSizes))), 0, 0, 0
	if len(earlier) > 0 && e.IntN(2) == 0 {
		if held := pick(e.Rand, earlier); held.keyword != "rpc" {
			p.scalar, p.held = "", held.serial
		}
	}
	switch choice := e.IntN(6); {
	case strings.HasPrefix(p.scalar, "string"):
	case choice == 0:
		p.length = 1 + e.IntN(2)
	case choice == 1:
		p.bound = 1 + e.IntN(2)
	}
}

func (e *editor) newPart(keyword string, earlier []decl) part {
	p := part{serial: e.next(), name: e.name("p"), number: uint32(e.next())}
	if keyword != "enum" {
		e.retype(&p, earlier)
	}
	return p
}

func (e *editor) addDecl(m *model) {
	d := decl{serial: e.next(), keyword: pick(e.Rand, []string{"enum", "message", "message", "union", "rpc"}), name: e.name("D")}
	for range 1 + e.IntN(3) {
		d.parts = append(d.parts, e.newPart(d.keyword, m.decls))
	}
	if (d.keyword == "message" || d.keyword == "rpc") && e.IntN(2) == 0 {
		d.id = 2 * e.next()
	}
	if d.keyword == "rpc" {
		d.block = pick(e.Rand, blocks)
	}
	m.decls = append(m.decls, d)
}

var blocks = []string{"request", "response", "error"}

func (e *editor) newModel() model {
	m := model{version: 1 + e.IntN(2)}
	for range 1 + e.IntN(6) {
		e.addDecl(&m)
	}
	return m
}

// extend makes an edit that is promised to be safe.
func (e *editor) extend(m *model) {
	if d := &m.decls[e.IntN(len(m.decls))]; d.keyword == "enum" {
		d.parts = slices.Insert(d.parts, e.IntN(len(d.parts)), e.newPart("enum", nil))
	} else {
		e.addDecl(m)
	}
}

// rename keeps every byte, so it leaves alone an rpc whose id comes from its name.
func (e *editor) rename(m *model) {
	if d := &m.decls[e.IntN(len(m.decls))]; e.IntN(2) == 0 && d.frameID() == d.id {
		d.name = e.name("R")
	} else {
		d.parts[e.IntN(len(d.parts))].name = e.name("r")
	}
}

// change makes any edit, for the oracle to judge, and returns its name.
func (e *editor) change(m *model) string {
	at := e.IntN(len(m.decls))
	d := &m.decls[at]
	i, j := e.IntN(len(d.parts)), e.IntN(len(d.parts))
	p, q := &d.parts[i], &d.parts[j]
	edit := pick(e.Rand, edits)
	switch {
	case edit == "add a part":
		d.parts = slices.Insert(d.parts, e.IntN(len(d.parts)+1), e.newPart(d.keyword, m.decls[:at]))
	case edit == "remove a part" && len(d.parts) > 1:
		d.parts = slices.Delete(d.parts, i, i+1)
	case edit == "swap two parts":
		*p, *q = *q, *p
	case edit == "swap two numbers":
		p.number, q.number = q.number, p.number
	case edit == "renumber":
		p.number = uint32(e.next())
	case edit == "retype" && d.keyword != "enum":
		e.retype(p, m.decls[:at])
	case edit == "change a bound" && p.bound > 0:
		p.bound++
	case edit == "change a bound" && p.length > 0:
		p.length, p.bound = 0, p.length
	case edit == "change an id" && (d.keyword == "message" || d.keyword == "rpc"):
		d.id = e.IntN(2) * 2 * e.next()
	case edit == "move to another block" && d.keyword == "rpc":
		d.block = pick(e.Rand, blocks)
	case edit == "take an id" && d.id != 0:
		e.addDecl(m)
		if added := &m.decls[len(m.decls)-1]; added.keyword == "message" || added.keyword == "rpc" {
			added.id = m.decls[at].id
		}
	case edit == "trade ids" && d.id != 0:
		if other := &m.decls[e.IntN(len(m.decls))]; other.id != 0 {
			d.id, other.id = other.id, d.id
		}
	case edit == "respell and swap":
		// C spells "Pa" as it does "pa" in an enum, and Go does in a message or a union.
		*p, *q = *q, *p
		if d.keyword != "message" && d.keyword != "rpc" {
			p.number, q.number = q.number, p.number
		}
		for k := range d.parts {
			d.parts[k].name = "P" + d.parts[k].name[1:]
		}
	case edit == "rename":
		d.name = e.name("C")
	case edit == "remove a declaration" && len(m.decls) > 1:
		m.decls = m.decls[:len(m.decls)-1]
	case edit == "replace the version":
		m.version++
	}
	return edit
}

var edits = []string{
	"add a part", "remove a part", "swap two parts", "swap two numbers", "renumber", "retype",
	"change a bound", "change an id", "move to another block", "rename", "remove a declaration", "replace the version",
	"take an id", "trade ids", "respell and swap",
}

func forSeeds(count int, run func(e *editor)) {
	if testing.Short() {
		count /= 3
	}
	for seed := range count {
		run(&editor{Rand: rand.New(rand.NewPCG(uint64(seed), 1))})
	}
}

func TestEveryMisreadingIsFlagged(t *testing.T) {
	caught := map[string]int{}
	forSeeds(3000, func(e *editor) {
		old := e.newModel()
		current := old.clone()
		edit := e.change(&current)
		for range e.IntN(3) {
			e.extend(&current)
		}
		if misreads(e.Rand, old, current) {
			if caught[edit]++; len(check(t, old.String(), current.String(), true)) == 0 {
				t.Errorf("%q passed, from\n%s\nto\n%s", edit, old, current)
			}
		}
	})
	for _, edit := range edits {
		if caught[edit] == 0 {
			t.Errorf("%q never changed a reading", edit)
		}
	}
	t.Log(caught)
}

func TestEverySafeEditPasses(t *testing.T) {
	forSeeds(600, func(e *editor) {
		old := e.newModel()
		current := old.clone()
		for range 1 + e.IntN(4) {
			e.extend(&current)
		}
		next := e.newModel()
		next.version = old.version + 1
		if breaks := check(t, old.String(), current.String()+"---"+next.String(), false); len(breaks) > 0 || misreads(e.Rand, old, current) {
			t.Errorf("%v\nfrom\n%s\nto\n%s", breaks, old, current)
		}
	})
}

func TestRenamesBreakSourceOnly(t *testing.T) {
	forSeeds(600, func(e *editor) {
		old := e.newModel()
		current := old.clone()
		for range 1 + e.IntN(5) {
			e.rename(&current)
		}
		if breaks := check(t, old.String(), current.String(), true); len(breaks) > 0 || misreads(e.Rand, old, current) {
			t.Errorf("%v\nfrom\n%s\nto\n%s", breaks, old, current)
		}
		if len(check(t, old.String(), current.String(), false)) == 0 {
			t.Errorf("a rename went unreported, from\n%s\nto\n%s", old, current)
		}
	})
}

// retypeAlike gives a member another type with the same bytes, and reports whether it could.
func (e *editor) retypeAlike(m *model) bool {
	at := e.IntN(len(m.decls))
	p := &m.decls[at].parts[e.IntN(len(m.decls[at].parts))]
	if p.held == 0 {
		return false
	}
	// The parts keep their serials, as they mean what they did.
	twin := *m.find(p.held)
	twin.serial, twin.name, twin.id = e.next(), e.name("T"), 0
	p.held = twin.serial
	m.decls = slices.Insert(m.decls, at, twin)
	return true
}

// addSecondName gives a value of an enum another name, and reports whether it could.
func (e *editor) addSecondName(m *model) bool {
	d := &m.decls[e.IntN(len(m.decls))]
	if d.keyword == "enum" {
		second := pick(e.Rand, d.parts)
		second.name = e.name("s")
		d.parts = slices.Insert(d.parts, e.IntN(len(d.parts)+1), second)
	}
	return d.keyword == "enum"
}

func TestSameBytesBreakSourceOnly(t *testing.T) {
	tried := map[string]int{}
	forSeeds(600, func(e *editor) {
		verify := func(edit string, old, current model) {
			tried[edit]++
			breaks := check(t, old.String(), current.String(), true)
			if len(breaks) > 0 || misreads(e.Rand, old, current) || len(check(t, old.String(), current.String(), false)) == 0 {
				t.Errorf("%s: %v\nfrom\n%s\nto\n%s", edit, breaks, old, current)
			}
		}
		plain := e.newModel()
		if copied := plain.clone(); e.retypeAlike(&copied) {
			verify("a copy", plain, copied)
		}
		if twice := plain.clone(); e.addSecondName(&twice) {
			verify("a second name dropped", twice, plain)
		}
	})
	if len(tried) != 2 {
		t.Errorf("tried only %v", tried)
	}
}
