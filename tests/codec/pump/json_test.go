package pump

import (
	"encoding/json"
	"errors"
	"testing"
)

func TestJSON(t *testing.T) {
	const want = `{"mode":1,"faults":385,"flow":1.5,"inlet":-2,"limit":7,"hours":16909060}`
	var read Status
	if text, err := json.Marshal(status); err != nil || string(text) != want || json.Unmarshal(text, &read) != nil || read != status {
		t.Errorf("wrote %s, %v; read %v", text, err, read)
	}
	err := read.UnmarshalJSON([]byte(`{"mode":"RUN","faults":["HOT","DRY"],"flow":0}`))
	if text, _ := read.MarshalJSON(); err != nil || string(text) != `{"mode":1,"faults":3,"flow":0,"inlet":null,"limit":80,"hours":null}` {
		t.Errorf("read %s, %v", text, err)
	}
	if err := read.UnmarshalJSON([]byte(`{"mode":1,"faults":0,"flow":0,"later":1}`)); !errors.Is(err, ErrJSON) {
		t.Errorf("an unknown key gives %v", err)
	}
}

const programJSON = `{"pair":[{},{}],"levels":"AWQ=","step":{"9":[5]},"key":"AQI="}`

func TestJSONLeavesOutDefaults(t *testing.T) {
	read, want := Program{}, DefaultProgram()
	want.Levels, want.Key = MustUint8List2(1, 100), [2]uint8{1, 2}
	if err := errors.Join(want.Step.SetUnknown(9, []byte{5}), read.UnmarshalJSON([]byte(programJSON))); err != nil || read != want {
		t.Errorf("read %v, %v", read, err)
	}
}

func TestPartsAreJSONOnTheirOwn(t *testing.T) {
	type parts struct {
		Inlet  Int16Option
		Spare  StageOption
		Serial Serial
	}
	const text = `{"Inlet":null,"Spare":{"duty":50,"label":null,"on":true},"Serial":18446744073709551615}`
	read := parts{Inlet: NewInt16Option(1)}
	err := json.Unmarshal([]byte(text), &read)
	if written, _ := json.Marshal(read); err != nil || string(written) != text || read != (parts{Spare: NewStageOption(DefaultStage()), Serial: SerialUNSET}) {
		t.Errorf("wrote %s, %v", written, err)
	}
}
