package naming

import (
	"slices"
	"testing"
)

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		spell func(string) string
		want  map[string]string
	}{
		{Snake, map[string]string{
			"HTTPServer": "http_server", "I2C": "i2c", "I2CReading": "i2c_reading", "motorId": "motor_id",
			"Vec3": "vec3", "Vec3Pair": "vec3_pair", "POWER_READING": "power_reading", "already_snake": "already_snake",
		}},
		{GoExported, map[string]string{
			"motor_id": "MotorId", "motorId": "MotorId", "HTTPServer": "HTTPServer", "_x": "X", "_1": "X1", "_": "X", "a__b_": "AB",
		}},
		{Prefix, map[string]string{"telemetry.v1": "telemetry_v1", "MyRobot.arm.v2": "my_robot_arm_v2", "": "protocol"}},
		{GoPackage, map[string]string{
			"telemetry": "telemetry", "map": "map_", "3axis": "_3axis", "my-robot.v1": "my_robot_v1", "main": "main_", "é": "protocol",
		}},
	} {
		for name, want := range c.want {
			if got := c.spell(name); got != want {
				t.Errorf("%q is spelt %q, want %q", name, got, want)
			}
		}
	}
}

func TestEnumConstantsKeepTheSpellingOfExistingFirmware(t *testing.T) {
	if got, want := EnumConstants("ProbeId", "I2C"), []string{"PROBE_ID_I2C", "PROBE_ID_I2_C"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := EnumConstants("Platform", "ESP32"), []string{"PLATFORM_ESP32"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
