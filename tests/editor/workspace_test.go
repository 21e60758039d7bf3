package editor_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

const (
	units  = "shared/units/units.rho"
	motion = "shared/motion/motion.rho"
	rover  = "products/rover/rover.rho"
)

// monorepo has a chain of three Bazel packages, and one that none of them includes.
var monorepo = map[string]string{
	"MODULE.bazel":             `module(name = "robots")`,
	"shared/units/BUILD.bazel": `rho_schema(name = "units", srcs = ["units.rho"])`,
	units: `const AXES: u8 = 3 @unit("axes") // How many there are.
namespace units.v1
// Over the *ground*.
message Speed { mm_s: i16 @unit("mm/s") }
type Percent = u8 @unit("%") @range(0, 100)
type Speeds = Speed[AXES]
enum Mode: u8 { IDLE = 0  RUN = 1 @deprecated("walk") }
flags Faults: u8 { DRY = 1  HOT = 2 }
service Board { readonly attribute serial_no: u32 }
`,
	"shared/motion/BUILD.bazel": `rho_schema(name = "motion", srcs = ["motion.rho"], deps = ["//shared/units"])`,
	motion: `namespace motion.v1
include "shared/units/units.rho"
message Motion { ahead: Speed  axes: Speeds }
`,
	"shared/power/BUILD.bazel":   `rho_schema(name = "power", srcs = ["power.rho"])`,
	"shared/power/power.rho":     "namespace power.v1\nmessage Battery { mv: u16 }\n",
	"products/rover/BUILD.bazel": `rho_schema(name = "rover", srcs = ["rover.rho"], deps = ["//shared/motion"])`,
	rover: `namespace rover.v1
include "shared/motion/motion.rho"
enum MessageId { STATUS = 0x200  HALT_REQUEST = 0x300  HALT_RESPONSE = 0x301 }
message Status {
    motion: Motion
    // Of the battery.
    charge: Percent = 80 @was("level")
    limit: units.v1.Speed
    gains: f32[AXES]
    mode: Mode = Mode.RUN
}
union Order { stop: bool = 1  turn: i32 = 2 }
message Log { kind: MessageId = STATUS  last: MoveRequest  serial: GetSerialNoResponse }
service Rover : Board {
    event Status
    event Bump { force: u8  extensions { side: u8 } }
    rpc Move { request { steps: i32 }  upload }
    rpc Halt {}
}
`,
}

func with(files map[string]string, more map[string]string) map[string]string {
	all := maps.Clone(files)
	maps.Copy(all, more)
	return all
}

// record writes a baseline of schemas.
func (c *client) record(baseline string, schemas ...string) {
	descriptor := testenv.Run(c.t, c.dir, rho(c.t), append([]string{"protocol", "describe", "--json", "-I", "."}, schemas...)...)
	c.write(map[string]string{baseline: descriptor})
}

func (c *client) definition(name, marked string) string {
	c.t.Helper()
	return strings.Join(c.locations("definition", name, marked), ", ")
}

func TestIncludesAreFoundAsTheRulesFindThem(t *testing.T) {
	base := "../cache/0123456789abcdef0123456789abcdef/"
	c := start(t, plain, map[string]string{
		"MODULE.bazel":  `bazel_dep(name = "gnss_lib", repo_name = "gnss")` + "\n" + `local_path_override(module_name = "gnss_lib", path = "../gnss")`,
		"a/BUILD.bazel": `rho_schema(name = "a", srcs = glob(["*.rho"], exclude = ["old*.rho"]) + [":codes.rho"], deps = ["@gnss//fix", "@imu//:imu", "//vendor:acme"])`,
		"a/a.rho": `namespace a.v1
include "fix/fix.rho"
include "imu.rho"
include "acme/valve.rho"
include "codes.rho"
message A { fix: Fix  imu: Imu  valve: Valve  code: Code  mate: Mate }`,
		"a/mate.rho":  "namespace a.v1\nmessage Mate {}",
		"a/old_a.rho": "namespace a.v1\nmessage A {}",

		"vendor/BUILD":              `rho_schema(name = "acme", srcs = ["idl/acme/valve.rho"], strip_import_prefix = "idl")`,
		"vendor/idl/acme/valve.rho": "namespace acme.v1\nmessage Valve {}",

		"../gnss/MODULE.bazel":    "",
		"../gnss/fix/BUILD.bazel": `rho_schema(name = "fix", srcs = ["fix.rho"])`,
		"../gnss/fix/fix.rho":     "namespace fix.v1\ninclude \"earth/earth.rho\"\nmessage Fix { at: Place }",
		"../gnss/earth/earth.rho": "namespace earth.v1\nmessage Place {}",

		base + "external/imu+/MODULE.bazel":                  "",
		base + "external/imu+/BUILD":                         `rho_schema(name = "imu", srcs = ["imu.rho"])`,
		base + "external/imu+/imu.rho":                       "namespace imu.v1\nmessage Imu {}",
		base + "execroot/_main/bazel-out/k8/bin/a/codes.rho": "namespace a.v1\nenum Code { OK = 0 }",
	})
	for link, target := range map[string]string{"bazel-out": "bazel-out", "bazel-bin": "bazel-out/k8/bin"} {
		if err := os.Symlink(base+"execroot/_main/"+target, filepath.Join(c.dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	c.open("a/a.rho")
	for marked, want := range map[string]string{
		": ‸Fix": "fix.rho:3 Fix", ": ‸Imu": "imu.rho:2 Imu", ": ‸Valve": "valve.rho:2 Valve", ": ‸Code": "codes.rho:2 Code", ": ‸Mate": "mate.rho:2 Mate",
	} {
		equal(t, []string{c.definition("a/a.rho", marked)}, want)
	}
	c.expect("a/a.rho")
	contains(t, c.refusal("a/a.rho", ": ‸Imu", "Gyro"), "Bazel fetched or generated")
}

func TestIncludesAreFoundAsTheCommandFindsThem(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{
		"work/app/a.rho":    "include \"flag.rho\"\ninclude \"env.rho\"\ninclude \"lib/root.rho\"\ninclude \"new.rho\"\nmessage A { f: Flag  e: Env  r: Root  n: New }",
		"work/lib/root.rho": "message Root {}", "i/flag.rho": "message Flag {}", "path/env.rho": "message Env {}", "path/flag.rho": "message Shadowed {}",
	})
	t.Setenv("RHOPATH", filepath.Join(dir, "path"))
	// The editor knows the folder by a link.
	if err := os.Symlink("work", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	c := launch(t, filepath.Join(dir, "link"), "--stdio", "-I", filepath.Join(dir, "i")).initialize(nil)
	c.open("app/a.rho")
	c.expect("app/a.rho", `cannot find "new.rho"`)
	c.openAs("app/new.rho", "message New {}")
	c.expect("app/a.rho")
	var found []location
	c.call("textDocument/definition", c.at("app/a.rho", ": ‸Root"), &found)
	equal(t, []string{found[0].URI}, c.uri("lib/root.rho"))
	c.close("app/new.rho")
	c.expect("app/a.rho", `cannot find "new.rho"`)
}

func TestAFileWithNoNamespaceIsShownInThatOfItsIncluder(t *testing.T) {
	c := start(t, plain, map[string]string{"motor.rho": "namespace motor.v1\ninclude \"calls.rho\"\ntype Rpm = i16", "calls.rho": "rpc SetSpeed { request { rpm: Rpm } }"})
	c.open("calls.rho")
	contains(t, c.hover("calls.rho", "rpc ‸SetSpeed"), "0x5B2E")
	c.expect("calls.rho")
}

func TestABufferThatIsNoFileIsServed(t *testing.T) {
	c := launch(t, t.TempDir())
	c.call("initialize", object{}, new(any))
	id := object{"uri": "untitled:Untitled-1", "version": 1, "text": "message M { a: u16 }"}
	c.notify("textDocument/didOpen", object{"textDocument": id})
	contains(t, string(c.try("textDocument/hover", object{"textDocument": id, "position": position{0, 8}}).Result), "Size: 3 bytes")
}

func TestChangesOnDiskAreFollowed(t *testing.T) {
	c := launch(t, t.TempDir())
	c.write(monorepo)
	c.initialize(object{"workspace": object{"didChangeWatchedFiles": object{"dynamicRegistration": true}}})
	c.open(motion)
	c.expect(motion)
	contains(t, strings.Join(c.heard, ""), "client/registerCapability", "**/*.rho")
	c.write(map[string]string{units: "namespace units.v1\ntype Speeds = u8"})
	c.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": c.uri(units), "type": 2}}})
	c.expect(motion, "«Speed» unknown type")

	c.write(map[string]string{"shared/new/user.rho": "namespace user.v1\ninclude \"shared/motion/motion.rho\"\nmessage U { m: Moton }"})
	c.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": c.uri("shared/new/user.rho"), "type": 1}}})
	c.expect("shared/new/user.rho", "«Moton» unknown type")

	other := t.TempDir()
	testenv.WriteFiles(t, other, map[string]string{"far.rho": "message FarAway {}"})
	c.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []object{{"uri": "file://" + other}}}})
	contains(t, string(c.try("workspace/symbol", object{"query": "faraway"}).Result), "far.rho")
}
