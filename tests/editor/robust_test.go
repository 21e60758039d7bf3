package editor_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var moreSchemas = flag.String("schemas", "", "a pattern for more files to type")

var requestKinds = []string{
	"codeAction", "completion", "definition", "documentHighlight", "documentLink", "documentSymbol", "formatting", "hover",
	"inlayHint", "prepareRename", "references", "rename", "semanticTokens/full", "typeDefinition",
}

// askAll sends a request of each kind at an offset. Only a rename may be refused.
func (c *client) askAll(name string, offset int) {
	c.t.Helper()
	params := c.atOffset(name, offset)
	params["newName"], params["range"] = "Renamed", textRange{End: positionOf(c.text(name))}
	for _, kind := range requestKinds {
		c.send(object{"id": kind, "method": "textDocument/" + kind, "params": params})
	}
	c.send(object{"id": "symbol", "method": "workspace/symbol", "params": object{"query": "e"}})
	for range len(requestKinds) + 1 {
		if m := c.response(); m.Error != nil && (m.Error.Code != -32803 || !strings.Contains(strings.ToLower(string(m.ID)), "rename")) {
			c.t.Fatalf("%s failed with %q after:\n%s", m.ID, m.Error.Message, c.text(name)[:offset])
		}
	}
	c.settle(name)
}

func TestTypingASchemaNeverCrashesOrStalls(t *testing.T) {
	// Under -short, a comment or an indentation is one key.
	paths, keys := []string{"../../examples/motor/motorv1/motor.rho"}, regexp.MustCompile(`(?s)//[^\n]*|\n *|.`)
	if !testing.Short() {
		paths = append(paths, "testdata/every.rho", "../codec/every.rho", "../services/labv1/lab.rho", "../../rho/internal/gen/rho/helpers/scalars.rho")
		keys = regexp.MustCompile(`(?s)\r\n|.`)
	}
	if *moreSchemas != "" {
		if paths, _ = filepath.Glob(*moreSchemas); len(paths) == 0 {
			t.Fatalf("nothing matches %s", *moreSchemas)
		}
	}
	for i, path := range paths {
		t.Run(path, func(t *testing.T) {
			name, files := filepath.Base(path), map[string]string{}
			siblings, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*.rho"))
			for _, sibling := range siblings {
				files[filepath.Base(sibling)] = read(t, sibling)
			}
			c := start(t, plain, files)
			if i == 0 && *moreSchemas == "" {
				c.record("wire.json", name)
			}
			text := []func(string) string{plain, asOnWindows}[i%2](files[name] + "// 😀\n")
			c.openAs(name, "")
			for _, key := range keys.FindAllString(text, -1) {
				c.splice(name, len(c.text(name)), len(c.text(name)), key)
				c.askAll(name, len(c.text(name)))
			}
			// In the end the server has the text that check has.
			check := findings(t, c.dir, "check", name)
			c.expect(name, make([]string, len(slices.DeleteFunc(check, func(f jsonFinding) bool { return f.Path != name })))...)
		})
	}
}

func TestEditsAnywhereNeverCrashOrStall(t *testing.T) {
	files := with(monorepo, map[string]string{"every.rho": read(t, "testdata/every.rho"), "units.rho": read(t, "testdata/units.rho")})
	c, random, rounds := start(t, plain, files), rand.New(rand.NewPCG(1, 2)), 3000
	if testing.Short() {
		rounds = 150
	}
	c.record("wire.json", "every.rho")
	for round := range rounds {
		name := []string{rover, units, "every.rho"}[round%3]
		text := files[name]
		c.openAs(name, text)
		// Some text gives way to some from elsewhere in the file.
		start, from := random.IntN(len(text)), random.IntN(len(text))
		pasted := text[from:min(from+random.IntN(40), len(text))]
		c.splice(name, start, min(start+random.IntN(20), len(text)), pasted)
		c.askAll(name, start+random.IntN(len(pasted)+1))
		c.close(name)
	}
}

func TestAMalformedRequestGetsAnErrorAndTheServerGoesOn(t *testing.T) {
	c := launch(t, t.TempDir())
	c.tolerant = true
	equal(t, []int{c.try("textDocument/hover", nil).Error.Code}, -32002)
	c.initialize(nil).openAs("a.rho", "message M { a: u8 }")
	request := func(method, params string) string {
		return framed(fmt.Sprintf(`{"jsonrpc":"2.0","id":"x","method":%q,"params":%s}`, method, params))
	}
	file := fmt.Sprintf(`{"textDocument":{"uri":%q}`, c.uri("a.rho"))
	for _, bad := range []struct {
		text, id string
		code     int
	}{
		{framed(`{"id":1,"method":`), "null", -32700},
		{framed(""), "null", -32700},
		{framed("\xff\x00"), "null", -32700},
		{"Content-Type: x\r\n\r\n" + `{"id":1}`, "null", -32700},
		{"Content-Length: -1\r\n\r\n", "null", -32700},
		{"Content-Length: 99999999999999999999\r\n\r\n", "null", -32700},
		{framed(strings.Repeat(" ", 64<<20+1)), "null", -32600},
		{framed("[]"), "null", -32600},
		{framed("null"), "null", -32600},
		{framed(`{"id":{},"method":"shutdown"}`), "null", -32600},
		{framed(`{"id":7}`), "7", -32600},
		{framed(`{"id":7,"method":7}`), "7", -32600},
		{request("initialize", "{}"), `"x"`, -32600},
		{request("textDocument/nothing", "{}"), `"x"`, -32601},
		{request("textDocument/hover", "[1]"), `"x"`, -32602},
		{request("textDocument/hover", "null"), `"x"`, -32602},
		{request("textDocument/hover", file+"}"), `"x"`, -32602},
		{request("textDocument/hover", file+`,"position":{"line":-1,"character":0}}`), `"x"`, -32602},
		{request("textDocument/documentSymbol", fmt.Sprintf(`{"textDocument":{"uri":%q}}`, c.uri("none.rho"))), `"x"`, -32602},
		{request("textDocument/documentSymbol", `{"textDocument":{"uri":"%zz"}}`), `"x"`, -32602},
	} {
		c.sendRaw(bad.text)
		if m := c.response(); m.Error == nil || m.Error.Code != bad.code || string(m.ID) != bad.id {
			t.Errorf("%.80q has the response %s %+v", bad.text, m.ID, m.Error)
		}
		contains(t, c.hover("a.rho", "‸M"), "2 bytes")
	}

	// A notification has no response, and a place outside the text is its end.
	c.notify("textDocument/didChange", object{"textDocument": object{"uri": c.uri("none.rho")}})
	c.notify("textDocument/didOpen", 7)
	c.notify("$/cancelRequest", object{"id": 1})
	far := position{math.MaxUint32, math.MaxUint32}
	for _, kind := range requestKinds {
		params := c.file("a.rho")
		params["position"], params["range"], params["newName"] = far, textRange{far, position{}}, "N"
		c.try("textDocument/"+kind, params)
	}
	contains(t, c.hover("a.rho", "‸M"), "2 bytes")
	contains(t, strings.Join(c.heard, "\n"), "is not open", "cannot be read")
}

func TestFilesThatAreNoTextAreReported(t *testing.T) {
	c := start(t, plain, map[string]string{
		"a.rho": "include \"latin.rho\"\ninclude \"wide.rho\"\nmessage M { a: Latin }", "latin.rho": "// caf\xe9\nmessage Latin {}", "wide.rho": "\xff\xfem\x00",
	})
	c.open("a.rho")
	c.expect("wide.rho", "saved as UTF-16")
	c.expect("latin.rho", "the byte 0xE9")
	c.askAll("a.rho", c.find("a.rho", ": ‸Latin"))
	c.askAll("wide.rho", 0)
}

func TestTheExitStatusSaysWhetherItWasShutDown(t *testing.T) {
	for _, way := range []struct {
		shutdown, exit bool
		status         int
	}{{true, true, 0}, {true, false, 0}, {false, true, 1}, {false, false, 1}} {
		c := launch(t, t.TempDir()).initialize(nil)
		if way.shutdown {
			c.call("shutdown", nil, new(any))
			equal(t, []int{c.try("workspace/symbol", object{}).Error.Code}, -32600)
		}
		if way.exit {
			c.notify("exit", nil)
		} else if err := c.in.Close(); err != nil {
			t.Fatal(err)
		}
		_ = c.cmd.Wait()
		equal(t, []int{c.cmd.ProcessState.ExitCode()}, way.status)
	}
}
