package link_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// holds compiles the headers of the folders, in that order, and has the compiler check a condition.
func (w workspace) holds(condition string, folders ...string) {
	w.t.Helper()
	source := ""
	for _, folder := range folders {
		source += fmt.Sprintf("#include \"%s/protocol.h\"\n", folder)
	}
	testenv.WriteFiles(w.t, w.dir, map[string]string{"holds.c": fmt.Sprintf("%s_Static_assert(%s, \"with %v\");\n", source, condition, folders)})
	testenv.Run(w.t, w.dir, "gcc", slices.Concat([]string{"-std=c11", "-fsyntax-only", "holds.c"}, testenv.StrictC())...)
}

func TestMaxLinkSizeCoversWhatTravels(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	for name, text := range map[string]string{
		"stored": "message Stored { blob: u8[4096] }",
		"ping":   "message Kept { blob: u8[4096] }\nrpc Ping {}",
		"event":  "enum MessageId { NEWS = 9 }\nmessage News { text: u8[10] }",
		"answer": "rpc Read { response { data: u8[20] } }",
		"error":  "rpc Write { error { why: u8[30] } }",
	} {
		testenv.WriteFiles(t, w.dir, map[string]string{name + ".rho": "namespace motor.v1\n" + text})
		w.generate(name, name+".rho")
	}
	w.holds("MOTOR_V1_MAX_LINK_SIZE == 0", "stored")
	w.holds("MOTOR_V1_MAX_LINK_SIZE == 1 && MOTOR_V1_MAX_WIRE_SIZE == 4097", "ping")
	w.holds("MOTOR_V1_MAX_LINK_SIZE == 11", "ping", "event", "stored")
	w.holds("MOTOR_V1_MAX_LINK_SIZE == 21", "answer", "event")
	w.holds("MOTOR_V1_MAX_LINK_SIZE == 31", "answer", "error")
}

func TestMaxLinkSizeYieldsToASchemasName(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	const name, motor = "MOTOR_V1_MAX_LINK_SIZE", "namespace motor.v1\nrpc Set { request { rpm: u32 } }\n"
	testenv.WriteFiles(t, w.dir, map[string]string{"motor.rho": motor})
	w.generate("motor", "motor.rho")
	for declaration, condition := range map[string]string{
		"const " + name + ": u8 = 2":                  name + " == 2",
		"const " + name + `: string = "ab"`:           "sizeof " + name + " == 3",
		"enum MotorV1 { MaxLinkSize = 2 }":            name + " == 2",
		"message " + name + " { a: u16 }":             "sizeof(" + name + ") == 2",
		"message Limits { a: u8  " + name + ": u16 }": "offsetof(Limits, " + name + ") == 1",
	} {
		testenv.WriteFiles(t, w.dir, map[string]string{"own.rho": motor + declaration, "other.rho": "namespace other.v1\n" + declaration})
		w.generate("own", "own.rho")
		w.generate("other", "other.rho")
		for _, folders := range [][]string{{"own"}, {"motor", "other"}, {"other", "motor"}} {
			w.holds(condition+" && "+name+"_ == 5", folders...)
		}
	}

	testenv.WriteFiles(t, w.dir, map[string]string{"own.rho": motor + "const " + name + ": u8 = 2\nmessage " + name + "_ { a: u8 }"})
	w.generate("own", "own.rho")
	w.holds(name+" == 2 && sizeof("+name+"_) == 1 && "+name+"__ == 5", "own")
}
