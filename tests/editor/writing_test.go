package editor_test

import (
	"slices"
	"strings"
	"testing"
)

func (c *client) renaming(name, marked, newName string) object {
	params := c.at(name, marked)
	params["newName"] = newName
	return params
}

func (c *client) rename(name, marked, newName string) (edit workspaceEdit) {
	c.t.Helper()
	c.call("textDocument/rename", c.renaming(name, marked, newName), &edit)
	c.apply(edit)
	return edit
}

func (c *client) refusal(name, marked, newName string) string {
	c.t.Helper()
	m := c.try("textDocument/rename", c.renaming(name, marked, newName))
	if m.Error == nil {
		c.t.Fatalf("%s was renamed %s: %s", marked, newName, m.Result)
	}
	return m.Error.Message
}

func TestRename(t *testing.T) {
	inEachEncoding(t, monorepo, func(t *testing.T, c *client) {
		c.open(rover)
		var prepared textRange
		c.call("textDocument/prepareRename", c.at(rover, "‸units.v1"), &prepared)
		equal(t, []string{c.covered(rover, prepared)}, "Speed")
		for _, r := range [][3]string{
			{rover, "v1.‸Speed", "Pace"}, {rover, "‸AXES", "WHEELS"}, {rover, "= ‸Mode", "Gait"}, {rover, "‸RUN", "TROT"}, {rover, "‸Percent", "Share"},
			{rover, "event ‸Status", "FullReport"}, {rover, "rpc ‸Halt", "Stop"}, {rover, "‸charge", "energy"}, {rover, "‸Board", "Unit"},
		} {
			if edit := c.rename(r[0], r[1], r[2]); edit.ChangeAnnotations != nil {
				t.Errorf("%v changes no id, but has %v", r, edit.ChangeAnnotations)
			}
		}
		renamed := strings.NewReplacer("Speeds", "Speeds", "Speed", "Pace", "AXES", "WHEELS", "Mode", "Gait", "RUN", "TROT", "Percent", "Share",
			"Status", "FullReport", "STATUS", "FULL_REPORT", "Halt", "Stop", "HALT", "STOP", "charge", "energy", "Board", "Unit")
		for _, name := range []string{rover, motion, units} {
			equal(t, []string{strings.TrimPrefix(c.text(name), "\uFEFF")}, strings.TrimPrefix(c.save(renamed.Replace(monorepo[name])), "\uFEFF"))
			c.expect(name)
		}
	})
}

func TestRenameSeesFilesThatChangedUnannounced(t *testing.T) {
	c := start(t, plain, monorepo)
	c.open(motion)
	c.expect(motion)
	c.write(map[string]string{units: "// Moved down.\n" + monorepo[units], "late.rho": "namespace late\ninclude \"" + units + "\"\ntype S = Speed"})
	c.rename(motion, "ahead: ‸Speed", "Pace")
	contains(t, c.text(units)+c.text("late.rho"), "// Moved down.", "message Pace {", "type S = Pace")
}

func TestRenameRefusesWhatWouldChangeTheMeaning(t *testing.T) {
	inEachEncoding(t, with(monorepo, map[string]string{"ids.rho": "enum MessageId { SPARE = 1 }\nmessage Free {}\n"}), func(t *testing.T, c *client) {
		c.open(rover, units)
		for _, r := range [][4]string{
			{rover, "‸Order", "Log", `"Log" is declared twice`},
			{rover, "‸Order", "HaltRequest", "declared twice"},
			{rover, "‸Order", "log", "both become"},
			{rover, "‸Order", "u8", "built-in type"},
			{rover, "‸charge", "Limit", "both become limit in JSON"},
			{units, "‸Faults", "Motion", "rover.rho:5:"},
			{rover, "‸Order", "Percent", "rover.rho:7:"},
			{motion, "message ‸Motion", "Speeds", "could be motion.v1.Speeds or units.v1.Speeds"},
			{rover, "‸Order", "2nd", "not a name"},
			{rover, "‸Order", "a b", "not a name"},
			{rover, "‸MoveRequest", "Go", `named after rpc "Move"`},
			{rover, "{ ‸STATUS", "STATE", `gives "Status" its id`},
			{rover, "‸upload", "x", "no declaration"},
			{"ids.rho", "‸Free", "Spare", "would take the id of SPARE"},
		} {
			contains(t, c.refusal(r[0], r[1], r[2]), r[3])
		}
		// Nothing would be reported after this one, but the field would have another type.
		c.replace(rover, "message Log {", "type Byte = u8; message Log { share: Percent  other: Byte ")
		c.replace(rover, "charge: Percent", "charge: u8")
		contains(t, c.refusal(rover, "type ‸Byte", "Percent"), "Percent would no longer mean what it does")

		c.replace(rover, "limit: units", "limit units")
		contains(t, c.refusal(units, "message ‸Speed", "Pace"), "mend it first: rover.rho:8:")
	})
}

func TestRenameSaysThatADerivedIDChanges(t *testing.T) {
	inEachEncoding(t, with(monorepo, map[string]string{"motor.rho": "namespace motor.v1\nrpc SetSpeed {}\n"}), func(t *testing.T, c *client) {
		c.open(rover)
		// These two ids are in the manual, and in the example.
		edit := c.rename("motor.rho", "‸SetSpeed", "Stop")
		caution := edit.ChangeAnnotations[edit.DocumentChanges[0].Edits[0].AnnotationID]
		contains(t, caution.Description, "rpc SetSpeed", "from 0x5B2E to 0x63F8", "@id(0x5B2E)")
		equal(t, []bool{caution.NeedsConfirmation}, true)

		c.rename(rover, "‸Bump", "Hit")
		c.rename(rover, "rpc ‸Move", "Drive")
		c.rename(units, "‸serial_no", "uid")
		contains(t, c.text(rover), "last: DriveRequest  serial: GetUidResponse")
		contains(t, strings.Join(c.heard, "\n"), "window/showMessage", "event Bump", "rpc Move", "rpc GetSerialNo")
		c.expect(rover)
	})
	c := launch(t, t.TempDir()).initialize(nil)
	c.openAs("a.rho", "rpc A {}")
	c.rename("a.rho", "‸A", "B")
	contains(t, c.text("a.rho")+strings.Join(c.heard, ""), "rpc B {}", "The id of rpc A")
}

func TestCompletion(t *testing.T) {
	inEachEncoding(t, monorepo, func(t *testing.T, c *client) {
		c.open(rover)
		// Each is typed at the end of the file, and before a declaration. What has "-" must not be offered, and "." ends the list.
		for typed, wanted := range map[string]string{
			"‸":                                    "message rpc flags include -request -u8",
			"mes‸":                                 "message",
			"message ‸":                            ".",
			"// a: ‸":                              ".",
			"message M { ‸":                        "extensions reserved .",
			"message M { a: ‸":                     "u8 string Speed Percent Mode Order MoveRequest -AXES -Rover -M -Battery -message",
			"message M { event: Sp‸ }":             "Speed Speeds",
			"message M { a: units.v1.‸":            "units.v1.Speed units.v1.Mode -u8 -rover.v1.Order",
			"message M { a: u8[‸":                  "AXES .",
			"message M { a: u8[<=A‸] }":            "AXES .",
			"message M { reserved ‸":               "AXES .",
			"message M { a: Mode = ‸":              "IDLE RUN .",
			"message M { a: Mode = Mode.‸":         "Mode.IDLE Mode.RUN .",
			"message M { a: Faults = DRY|‸":        "DRY HOT .",
			"message M { a: bool = ‸":              "true false .",
			"message M { extensions { a: u8 = ‸":   "AXES .",
			"message M { a: u8 @‸":                 "c_name deprecated range unit was .",
			`message M { a: u8 @unit("s") @r‸ }`:   "range -unit",
			"message M { a: u8 @range(0, ‸":        "AXES .",
			`message M { a: u8 @unit("‸`:           ".",
			"message M @‸":                         "c_name deprecated id .",
			"service S @‸":                         "deprecated edge .",
			"type T = u8 @‸":                       "deprecated range unit .",
			"type T = ‸":                           "u8 Speed",
			"const C: ‸":                           "u8 Percent -Speed",
			"flags F: ‸":                           "u8 u16 u32 u64 .",
			"enum E: ‸":                            "u8 i8 -f32 -Speed",
			"service S : ‸":                        "Board Rover -S -Speed",
			"service S { ‸":                        "rpc event attribute readonly .",
			"service S { readonly ‸":               "attribute .",
			"service S { event ‸":                  "Status -Mode -MoveRequest",
			"service S { attribute a: ‸":           "u8 Speed",
			"service S { rpc R { request {} ‸":     "request response error upload download .",
			"service S { rpc R { request { a: ‸":   "u8 Speed",
			"service S { rpc R { request {} } ‸ }": "rpc -request",
			"service S { event E @‸ {} }":          "id",
			`include "‸`:                           "shared/ products/ .",
			`include "shared/‸"`:                   "motion/ power/ units/ .",
			`include "shared/power/p‸`:             "power.rho .",
		} {
			for _, start := range []int{len(c.text(rover)), c.find(rover, "‸union Order")} {
				before, after, _ := strings.Cut(typed, "‸")
				c.splice(rover, start, start, before+after+"\n")
				var items []struct {
					Label    string
					TextEdit textEdit
				}
				c.call("textDocument/completion", c.atOffset(rover, start+len(before)), &items)
				var labels []string
				for _, item := range items {
					labels = append(labels, item.Label)
					if replaced := c.covered(rover, item.TextEdit.Range); replaced != before[strings.LastIndexAny(before, ` ["/@|=`)+1:] || item.TextEdit.NewText != item.Label {
						t.Errorf("at %s, %s replaces %q", typed, item.TextEdit.NewText, replaced)
					}
				}
				words := strings.Fields(wanted)
				for _, word := range words {
					label, isBarred := strings.CutPrefix(word, "-")
					if word == "." && len(labels) != len(words)-1 || word != "." && slices.Contains(labels, label) == isBarred {
						t.Errorf("at %s, the offers are %v, and not %s", typed, labels, wanted)
						break
					}
				}
				c.splice(rover, start, start+len(before+after)+1, "")
			}
		}
		contains(t, string(c.try("textDocument/completion", c.at(rover, "0x301 ‸}")).Result), `"MOVE_REQUEST"`)
	})
}

func TestFormatting(t *testing.T) {
	for _, save := range []func(string) string{plain, asOnWindows} {
		c := start(t, save, map[string]string{"a.rho": "namespace   a.v1 // 😀\n\nmessage M{a:u8,b:string=\"😀\"}\n\nmessage Kept {}\n"})
		c.open("a.rho")
		format := func() (edits []textEdit) {
			c.call("textDocument/formatting", c.file("a.rho"), &edits)
			c.applyTo("a.rho", edits)
			return edits
		}
		format()
		want := runOn(t, read(t, c.dir, "a.rho"), "protocol", "format", "-")
		contains(t, want, "message M {\n    a: u8\n")
		equal(t, []string{c.text("a.rho")}, save(want))
		equal(t, format())
		c.replace("a.rho", "a: u8", "a:    ")
		equal(t, format())
	}
}
