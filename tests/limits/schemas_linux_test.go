package limits_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

func single(text string) files { return files{"0.rho": text} }

// chain repeats a declaration that refers to the one before it.
func chain(first, next string, count int) string {
	text := []byte(first + "\n")
	for i := 1; i < count; i++ {
		text = fmt.Appendf(text, next+"\n", i, i-1)
	}
	return string(text)
}

func fileOf(size int) files {
	const ending = "*/ message M {}"
	return single("/*" + strings.Repeat(" ", size-2-len(ending)) + ending)
}

// messageOf has 255 parts of 65,536 bytes, and text for the rest.
func messageOf(size int) files {
	return single(fmt.Sprintf("message Part { a: u8[65535] }\nmessage M { parts: Part[255]  a: string[1]  b: string[%d] }", size-2-255<<16))
}

// layers makes files that each include every file of the next layer.
func layers(depth, width int) files {
	all := files{}
	name := func(layer, i int) string { return fmt.Sprintf("%d.rho", layer*width+i) }
	for layer := range depth {
		for i := range width {
			text := fmt.Appendf(nil, "namespace a.v1\nmessage M%d { a: u8 }\n", layer*width+i)
			for next := 0; next < width && layer+1 < depth; next++ {
				text = fmt.Appendf(text, "include %q\n", name(layer+1, next))
			}
			all[name(layer, i)] = string(text)
		}
	}
	return all
}

// Some shapes here grow exponentially if a type or a file is visited once a path.
func TestSchemas(t *testing.T) {
	messages := func(n int) files { return single(chain("message M0 { a: u8 }", "message M%d { a: M%d }", n)) }
	doubling := func(n int) files {
		return single(chain("message M0 { a: u8 }", "message M%d { a: M%d  b: M%[2]d }", n))
	}
	aliases := func(n int) files { return single(chain("type T0 = u8", "type T%d = T%d", n) + "message M { a: T0 }") }
	services := func(n int) files { return single(chain("service S0 { rpc R {} }", "service S%d : S%d {}", n)) }
	field := func(kind string) files { return single("message M { a: " + kind + " }") }
	unit := func(size int) files { return field(`u8 @unit("` + strings.Repeat("m", size) + `")`) }
	rho := testenv.Program(t, "rho/cmd/rho")
	for name, c := range map[string]struct {
		below, above files
		refusal      string
	}{
		"file size":          {fileOf(16 << 20), fileOf(16<<20 + 1), "limit of 16 MiB"},
		"message size":       {messageOf(16 << 20), messageOf(16<<20 + 1), "limit of 16 MiB"},
		"doubling messages":  {doubling(23), doubling(60), "limit of 16 MiB"},
		"nested messages":    {messages(64), messages(65), "limit of 64"},
		"very deep messages": {nil, messages(100_000), "limit of 64"},
		"nested aliases":     {aliases(64), aliases(65), "limit of 64"},
		"very deep aliases":  {nil, aliases(100_000), "limit of 64"},
		"nested services":    {services(64), services(65), "limit of 64"},
		"nested includes":    {layers(64, 1), layers(65, 1), "limit of 64"},
		"include diamond":    {layers(40, 20), nil, ""},
		"union diamond":      {single(chain("union U0 { a: bool = 1 }", "union U%d { a: U%d = 1  b: U%[2]d = 2 }", 60) + "rpc R { request { u: U59 } }"), nil, ""},
		"longest array":      {field("u8[65535]"), field("u8[65536]"), "from 1 to 65,535"},
		"longest list":       {field("u8[<=65535]"), field("u8[<=65536]"), "from 1 to 65,535"},
		"longest text":       {field("string[65535]"), field("string[65536]"), "from 1 to 65,535"},
		"shortest array":     {field("u8[1]"), field("u8[0]"), "from 1 to 65,535"},
		"version":            {single("namespace a.v255"), single("namespace a.v256"), "255"},
		"name":               {single("message " + strings.Repeat("M", 255) + " {}"), single("message " + strings.Repeat("M", 256) + " {}"), "255"},
		"reserved bytes":     {single("message M { reserved 65535 }"), single("message M { reserved 65536 }"), "from 1 to 65,535"},
		"unit":               {unit(255), unit(256), "255"},
		"message with an id": {single("message M @id(7) { a: u8[65534] }"), single("message M @id(7) { a: u8[65535] }"), "room for 65535 bytes"},
		"mistakes":           {nil, single(chain("", "message M%d { a: Missing%d }", 100_000)), "too many errors"},
		"open braces":        {nil, single("message M " + strings.Repeat("{", 1<<20)), "0.rho:1:"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if c.below != nil {
				for _, target := range []string{"c", "go", "rho"} {
					capped(t, c.below, nil, rho, "protocol", "generate", "--target", target, "0.rho").want(t, 0, "")
				}
			}
			if c.above != nil {
				capped(t, c.above, nil, rho, "protocol", "generate", "0.rho").want(t, 1, c.refusal)
			}
		})
	}
}
