package hazards_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/internal/tscheck"
)

// checkTypeScript returns the command that generates and compiles the folder ts, and runs any main.mjs: check-ts PATH...
func checkTypeScript(t *testing.T) func(*testscript.TestScript, bool, []string) {
	testenv.NodePackages(t)
	return func(ts *testscript.TestScript, _ bool, args []string) {
		run(ts, "rho", []string{"protocol", "generate", "--target", "ts", "--out", "ts"}, args)
		run(ts, "node", tscheck.Native.Command(t, ts.MkAbs("ts"), nil))
		if _, err := os.Stat(ts.MkAbs("ts/main.mjs")); err == nil {
			run(ts, "node", []string{"ts/main.mjs"})
		}
	}
}

const everyCall = `
service ZqService {
    rpc ZqUp { upload  error { zq_a: u64 } }
    rpc ZqDown { request { zq_a: i8 = 1 }  download }
    event ZqTick { zq_a: i16  zq_b: i32  zq_c: i64  zq_d: u32 }
}
`

const everyTypeScriptMain = `
import assert from "node:assert/strict";
for (const folder of process.argv.slice(2)) {
  const module = await import("./" + folder + "/protocol.js");
  for (const codec of Object.values(module).filter((exported) => typeof exported.decode === "function")) {
    const value = codec.create?.() ?? null;
    assert.deepEqual(codec.decode(codec.encode(value)), value);
    assert.deepEqual(codec.parse(codec.stringify(value)), value);
    assert.deepEqual(codec.fromJSON(JSON.parse(JSON.stringify(codec.toJSON(value)))), value);
    for (const { name, key = name } of codec.layout.arms ?? []) {
      assert.equal(codec.stringify(codec.parse('{"' + key + '":1}')), '{"' + key + '":1}');
    }
  }
  const fetch = async () => new Response(Uint8Array.of(1));
  assert.deepEqual(await new module.RPCClient("/", { fetch }).zqCall(), {});
  assert.ok((await new module.ZqServiceClient("/")) instanceof module.ZqServiceClient);
  console.log(folder);
}
`

// Every word of generated TypeScript, every global and all that objects inherit is tried as each kind of name.
func TestNoWordOfTypeScriptCanBeCaptured(t *testing.T) {
	t.Parallel()
	rho, dir := testenv.Program(t, "rho/cmd/rho"), t.TempDir()
	var folders []string
	generate := func(folder, more string) {
		testenv.WriteFiles(t, dir, map[string]string{folder + ".rho": everyConstruct + everyCall + more})
		testenv.Run(t, dir, rho, "protocol", "generate", "--target", "ts", "--out", folder, folder+".rho")
		folders = append(folders, folder)
	}
	generate("base", "")
	code, err := os.ReadFile(filepath.Join(dir, "base", "protocol.ts"))
	if err != nil {
		t.Fatal(err)
	}
	inherited := testenv.Run(t, dir, "node", "-p", "[globalThis, Object.prototype, Promise.prototype].flatMap(Object.getOwnPropertyNames).join()")
	const keywords = " arguments await debugger delete do enum eval exports implements let package require static var with yield never any _ __"
	words := identifier.FindAllString(regexp.MustCompile(`(?s)/\*.*?\*/|// [^\n]*`).ReplaceAllString(string(code), " ")+inherited+keywords, -1)
	words = slices.DeleteFunc(words, func(word string) bool {
		return builtIn.MatchString(word) || regexp.MustCompile(`(?i)^(zq|message_?id|RPCClient)`).MatchString(word)
	})
	if !slices.Contains(words, "__proto__") || !slices.Contains(words, "rhoRecords") {
		t.Fatalf("found only %v", words)
	}

	for role, form := range map[string]struct{ opening, each, closing string }{
		"constant": {"", "const %s: u8 = 1 // %d\n", ""},
		"type":     {"", "enum %s { ZQ%d = 1 }\n", ""},
		"field":    {"message ZqHolder {\n", "%s: u16 = %d\n", "}"},
		"arm":      {"union ZqHolder { reserved 1\n", "%s: u8 = %d\n", "}"},
		"value":    {"message ZqHolder { zq: ZqValues }\nenum ZqValues {\n", "%s = %d\n", "}"},
		"event":    {"service ZqEvents {\n", "event %s @id(%d) {}\n", "}"},
	} {
		for round, group := range apartInEveryCase(words) {
			// An event is also a message, and costs the compiler far more than the rest.
			if role == "event" && testing.Short() {
				group = slices.DeleteFunc(group, func(word string) bool { return !strings.Contains(inherited, ","+word+",") })
			}
			text := form.opening
			for i, word := range group {
				text += fmt.Sprintf(form.each, word, 0x3000+i)
			}
			generate(fmt.Sprint(role, round), text+form.closing)
		}
	}
	tscheck.Native.Compile(t, dir, nil)
	testenv.WriteFiles(t, dir, map[string]string{"main.mjs": everyTypeScriptMain})
	if ran := strings.Fields(testenv.Run(t, dir, "node", append([]string{"main.mjs"}, folders...)...)); !slices.Equal(ran, folders) {
		t.Errorf("ran %v of %v", ran, folders)
	}
}
