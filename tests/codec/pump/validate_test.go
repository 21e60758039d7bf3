package pump

import (
	"errors"
	"math"
	"strings"
	"testing"
)

func TestValidateNamesThePath(t *testing.T) {
	for want, change := range map[string]func(*Program){
		"Program.gain (NaN, not 0.1 to 2.5)":    func(p *Program) { p.Gain = float32(math.NaN()) },
		"Program.gain (0.099999994, ":           func(p *Program) { p.Gain = math.Nextafter32(0.1, 0) },
		"Program.pair[1].duty (101, not 0 to 1": func(p *Program) { p.Pair[1].Duty = 101 },
		"Program.levels[1] (255, ":              func(p *Program) { p.Levels = MustUint8List2(100, 255) },
		"Program.spare.duty (101, ":             func(p *Program) { p.Spare.Set(Stage{Duty: 101}) },
		"Program.bias (-2, not -1 to 1)":        func(p *Program) { p.Bias.Set(-2) },
		"Program.step.wait (-6, ":               func(p *Program) { p.Step.SetWait(-6) },
		"Program.step.stage.duty (101, ":        func(p *Program) { p.Step.SetStage(Stage{Duty: 101}) },
		"Program.step.stages[0].duty (101, ":    func(p *Program) { p.Step.SetStages(MustStageList1(Stage{Duty: 101})) },
		"Program.last.duty (101, ":              func(p *Program) { p.Last.Duty = 101 },
	} {
		program := DefaultProgram()
		change(&program)
		if err := program.Validate(); !errors.Is(err, ErrRange) || errors.Is(err, ErrCount) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		wire, _ := program.MarshalBinary()
		if err := program.UnmarshalBinary(wire); err != nil {
			t.Errorf("a read checked a range: %v", err)
		}
	}
}

func TestValidateTakesTheEndsAndSkipsUnknownArms(t *testing.T) {
	program := DefaultProgram()
	program.Gain, program.Levels, program.Bias, program.Step = 2.5, MustUint8List2(0, 100), NewInt8Option(-1), NewStepWait(5)
	if err := errors.Join(program.Validate(), program.Step.SetUnknown(9, []byte{0xFF, 0x7F}), program.Validate()); err != nil {
		t.Error(err)
	}
}
