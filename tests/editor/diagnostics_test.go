package editor_test

import (
	"slices"
	"strings"
	"testing"
)

func TestDiagnosticsFollowTheBufferAndReachItsIncluders(t *testing.T) {
	inEachEncoding(t, monorepo, func(t *testing.T, c *client) {
		c.open(units)
		c.expect(units)
		c.replace(units, "AXES: u8", "AXES: uint8_t")
		c.expect(units, `^rho check 1 «uint8_t» unknown type "uint8_t"; write "u8"$`)
		c.replace(units, "uint8_t", "u8")
		c.replace(units, "message Speed", "message Pace")
		c.expect(units, `«Speed» unknown type`)
		c.expect(motion, `«Speed» unknown type`)
		c.expect(rover, `«units.v1.Speed» unknown type`)
		// The saved file never changed.
		c.close(units)
		c.expect(units)
		c.expect(motion)
		c.expect(rover)
	})
}

func TestDiagnosticsHaveTheClashesAndWarningsOfCheck(t *testing.T) {
	inEachEncoding(t, monorepo, func(t *testing.T, c *client) {
		c.open(rover)
		c.replace(rover, "union Order", "message order {} union Order")
		c.expect(rover, `^rho check 1 «Order» message "order" and union "Order" both become`)
		equal(t, []string{c.describe(c.diagnostics[rover][0].RelatedInformation[0].Location)}, "rover.rho:12 order")
		c.replace(rover, "message order {}", "message A {} message B {}")
		c.replace(rover, "STATUS = 0x200", "STATUS = 0x200  A = 1  B = 1")
		c.expect(rover, `^rho check 2 «B» .* have the same id, version and size`)
	})
}

func TestABreakIsShownAsItIsTyped(t *testing.T) {
	inEachEncoding(t, monorepo, func(t *testing.T, c *client) {
		c.record("products/rover/wire.json", rover)
		c.open(units, rover)
		c.replace(units, "mm_s: i16", "mm_s: i32")
		c.expect(units, `^rho breaking 1 «mm_s» field "mm_s" of units.v1.Speed changed from i16`)
		c.replace(units, "mm_s: i32", "mm_s: i16")
		c.expect(units)
		c.replace(rover, "namespace rover.v1", "namespace rover.v2")
		c.expect(rover, `^rho breaking 1 «rover.v2» rover.v1 is gone`)
		c.replace(rover, "rover.v2", "rover.v1")
		c.expect(rover)

		c.write(map[string]string{"products/rover/wire.json": "{\n<<<<<<< HEAD"})
		c.notify("textDocument/didSave", c.file(rover))
		c.expect("products/rover/wire.json", "«<» cannot read this descriptor")
	})
}

func TestABreakingTestSaysWhatIsGuardedAndHow(t *testing.T) {
	c := start(t, plain, with(monorepo, map[string]string{
		"fleet/BUILD.bazel": `rho_breaking_test(name = "t", baseline = "now.json", baselines = [":fw1.json"], schemas = ["//products/rover"], wire_only = True)`,
	}))
	c.record("fleet/now.json", rover)
	c.write(map[string]string{motion: monorepo[motion] + "message Retired {}"})
	c.record("fleet/fw1.json", rover)
	c.open(motion)
	c.replace(motion, "ahead:", "forward:")
	c.replace(motion, "message Retired {}", "")
	c.expect(motion, "Retired.* removed")

	c.write(map[string]string{"fleet/BUILD.bazel": `rho_breaking_test(name = "t", baseline = "now.json", schemas = ["//products/rover"])`})
	c.notify("textDocument/didSave", c.file(motion))
	c.expect(motion, `«forward» .* was renamed`)

	c.write(map[string]string{"fleet/BUILD.bazel": `rho_breaking_test(name = "t", baselines = glob(["now*.json"]), schemas = ["//products/rover"], adapt = True)`})
	c.notify("textDocument/didSave", c.file(motion))
	c.replace(motion, "forward: Speed", "ahead: string[3]")
	c.expect(motion, `«ahead» with a node of`)
}

type codeAction struct {
	Title string
	Edit  workspaceEdit
}

// fix applies the first quick fix at a place, and returns the titles of all.
func (c *client) fix(name string, params object) (titles []string) {
	c.t.Helper()
	var actions []codeAction
	if c.call("textDocument/codeAction", params, &actions); len(actions) == 0 {
		c.t.Fatalf("there is no fix in:\n%s", c.text(name))
	}
	for _, action := range actions {
		titles = append(titles, action.Title)
	}
	c.apply(actions[0].Edit)
	return titles
}

func TestEachSuggestionIsAQuickFix(t *testing.T) {
	c := start(t, asOnWindows, neighbours)
	mends := func(broken, want string) {
		c.openAs("a.rho", asOnWindows("/* 𝛒 */\n"+broken+"\n"))
		c.fix("a.rho", c.file("a.rho"))
		equal(t, []string{c.text("a.rho")}, asOnWindows("/* 𝛒 */\n"+want+"\n"))
		c.expect("a.rho")
	}
	for _, m := range mistakes {
		mends(m[0], m[1])
	}
	for _, b := range breaks {
		c.write(map[string]string{"sub/a.rho": "namespace a.v1\n" + b[0]})
		c.record("wire.json", "sub/a.rho")
		mends("namespace a.v1\n"+b[1], "namespace a.v1\n"+b[2])
	}
}

func TestAMissingIncludeIsFoundInAnotherPackage(t *testing.T) {
	inEachEncoding(t, monorepo, func(t *testing.T, c *client) {
		c.open(motion)
		c.replace(motion, "axes: Speeds", "axes: Speeds  cell: Battery")
		equal(t, c.fix(motion, c.at(motion, "‸message Motion")), `Add include "shared/power/power.rho"`)
		c.expect(motion)
		contains(t, c.text(motion), strings.TrimPrefix(c.save("\n"), "\uFEFF")+`include "shared/power/power.rho"`)

		// Including the rover would close a cycle.
		c.replace(motion, "Battery", "Order")
		c.expect(motion, "«Order» unknown type")
		equal(t, []string{string(c.try("textDocument/codeAction", c.at(motion, "‸Order")).Result)}, "[]")
	})
}

func TestANewFieldIsMovedIntoExtensions(t *testing.T) {
	inEachEncoding(t, monorepo, func(t *testing.T, c *client) {
		c.record("products/rover/rover_v1.wire.json", rover)
		c.open(rover)
		c.replace(rover, "force: u8", "depth: u16 = 7  force: u8")
		c.expect(rover, `^rho breaking 1 «depth» .*was added at offset 1`)
		equal(t, c.fix(rover, c.at(rover, "‸depth")), `Move "depth" into the extensions block`)
		contains(t, c.text(rover), "force: u8  extensions { side: u8 depth: u16 = 7 } }")
		c.expect(rover)
	})
}

func TestOtherBuffersAreRefreshed(t *testing.T) {
	c := start(t, plain, monorepo)
	c.open(units, rover)
	isRefresh := func(heard string) bool { return strings.HasPrefix(heard, "workspace/inlayHint/refresh") }
	for range 2 {
		for !slices.ContainsFunc(c.heard, isRefresh) {
			c.receive(func() string { return "a refresh" })
		}
		c.heard = nil
		c.replace(units, "mm_s: i", "mm_s: i")
	}
}
