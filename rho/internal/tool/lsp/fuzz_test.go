package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func FuzzReadMessage(f *testing.F) {
	f.Add("Content-Length: 22\r\n\r\n" + `{"id":1,"method":"a"} `)
	f.Add("content-length:2\n\n[]Content-Length: x\r\n\r\n")
	f.Fuzz(func(t *testing.T, stream string) {
		for in := bufio.NewReader(strings.NewReader(stream)); ; {
			m, err := readMessage(in)
			if err != nil {
				return
			}
			if m.ID != nil && !json.Valid(m.ID) {
				t.Errorf("the id %q could not be sent back", m.ID)
			}
		}
	})
}

// FuzzRequests makes each request at one place of any text.
func FuzzRequests(f *testing.F) {
	f.Add("\uFEFFnamespace a.v1\r\nenum E { A = 1 }\r\nmessage M { /*𝛒*/ e: a.v1.E = E . A @was(\"f\") extensions { b: u8[N] } }", uint8(2), uint8(27))
	f.Add("enum MessageId { M = 1 GET_A_REQUEST = 2 GET_A_RESPONSE = 3 }\nmessage M {}\nservice S : S { attribute a: M event M rpc R { error {} error {", uint8(2), uint8(26))
	f.Add("type A = A\nconst N: A = 1\nunion U { a: U = 1 reserved N }\nfn f() { \"", uint8(0), uint8(5))
	uri := "file://" + f.TempDir() + "/a.rho"
	f.Fuzz(func(t *testing.T, text string, line, character uint8) {
		var out bytes.Buffer
		s := newServer(&out, Options{})
		s.phase = serving
		params, _ := json.Marshal(object{"textDocument": object{"uri": uri, "text": text}, "position": position{uint32(line), uint32(character)}, "newName": "Other"})
		s.handle(incoming{Method: "textDocument/didOpen", Params: params})
		for s.checkNext() {
		}
		for method := range requests {
			if method != "shutdown" {
				s.handle(incoming{ID: json.RawMessage("1"), Method: method, Params: params})
			}
		}
		if got := out.String(); strings.Contains(got, fmt.Sprint(`"code":`, internalError)) || strings.Contains(got, `"method":"window/logMessage"`) {
			t.Error(got)
		}
	})
}
