//go:build reference

// Package rho_test holds the Rho output, through the translator, to known answers.
package rho_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/tests/internal/rhotogo"
)

type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(nil, text)
	return err
}

type vectors struct {
	Frames []struct {
		MsgID          uint16 `json:"msg_id"`
		TxID           uint16 `json:"tx_id"`
		Payload, Frame hexBytes
	}
	Messages []struct {
		Message string
		Value   map[string]any
		Bytes   hexBytes
	}
	RequestIDs map[string]uint16 `json:"derived_request_ids"`
}

func dataPath(name string) string { return filepath.Join(os.Getenv("RHO_REFERENCE_DATA"), name) }

func read(t *testing.T, name string) []byte {
	text, err := os.ReadFile(dataPath(name))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// frameClaims reads a file of vectors, and returns the claims about its frames.
func frameClaims(t *testing.T, name, prefix string) (claims rhotogo.Claims, file vectors) {
	if err := json.Unmarshal(read(t, name), &file); err != nil || len(file.Frames) == 0 {
		t.Fatalf("%s has no frames: %v", name, err)
	}
	for _, known := range file.Frames {
		claims.AddFrame(prefix, known.MsgID, known.TxID, known.Payload, known.Frame)
	}
	return claims, file
}

func check(t *testing.T, schema string, claims rhotogo.Claims) {
	claims.Check(t, map[string]string{"protocol.rho": rhotogo.Generate(t, dataPath(schema))}, "protocol.rho")
	t.Logf("%d claims", len(claims))
}

func TestTelemetry(t *testing.T) {
	claims, file := frameClaims(t, "frames.json", "telemetry_v1")
	claims.Addf("R_motor_telemetry_marshal(R_MotorTelemetry{1000, 1.5, 3000, R_SEVERITY_WARN}) == %q", file.Frames[1].Payload)
	claims.Addf("R_SET_MOTOR_SPEED_REQUEST_EVENT_ID == %d", file.RequestIDs["telemetry.v1.SetMotorSpeed"])
	check(t, "telemetry.rho", claims)
}

// assignments returns the statements that give a struct the values of a JSON object.
func assignments(place string, value any) (code string) {
	object, isObject := value.(map[string]any)
	if !isObject {
		return fmt.Sprintf("%s = %v; ", place, value)
	}
	for key, member := range object {
		code += assignments(place+".R_"+key, member)
	}
	return code
}

func TestRoboHub(t *testing.T) {
	claims, file := frameClaims(t, "robohub/vectors.json", "robohub_v1")
	sizes := strings.Split(strings.TrimSpace(string(read(t, "robohub/sizes.tsv"))), "\n")[1:]
	if len(file.Messages) == 0 || len(sizes) == 0 {
		t.Fatal("the reference has no messages or no sizes")
	}
	for _, known := range file.Messages {
		value := fmt.Sprintf("func() (m R_%s) { %sreturn m }()", known.Message, assignments("m", known.Value))
		name := randschema.Snake(known.Message)
		claims.Addf("R_%s_marshal(%s) == %q", name, value, known.Bytes)
		claims.Addf("R_%s_valid(%q) && R_%[1]s_unmarshal(%[2]q) == %s", name, known.Bytes, value)
	}
	for _, row := range sizes {
		message, size, _ := strings.Cut(row, "\t")
		claims.Addf("R_%s_WIRE_SIZE == %s", randschema.UpperSnake(message), size)
		claims.Addf("len(R_%s_marshal(R_%s{})) == %s", randschema.Snake(message), message, size)
	}
	check(t, "robohub", claims)
}
