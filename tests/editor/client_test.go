package editor_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// patience is how long an answer may take on a loaded machine before the server counts as stalled.
const patience = time.Minute

type object = map[string]any

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type textRange struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string
	Range textRange
}

type textEdit struct {
	Range                 textRange
	NewText, AnnotationID string
}

type workspaceEdit struct {
	Changes         map[string][]textEdit
	DocumentChanges []struct {
		TextDocument struct {
			URI     string
			Version *int
		}
		Edits []textEdit
	}
	ChangeAnnotations map[string]struct {
		Description       string
		NeedsConfirmation bool
	}
}

type diagnostic struct {
	Range              textRange
	Severity           int
	Source, Message    string
	RelatedInformation []struct{ Location location }
}

type message struct {
	ID             json.RawMessage
	Method         string
	Params, Result json.RawMessage
	Error          *struct {
		Code    int
		Message string
	}
}

// client is an editor, with the server as a process. Files go by their paths from its folder.
type client struct {
	t        testing.TB
	dir      string
	save     func(string) string
	cmd      *exec.Cmd
	in       io.WriteCloser
	messages chan message
	lastID   int
	// tolerant is set by a test that expects the server to log errors.
	tolerant bool

	buffers             map[string]string
	versions, published map[string]int
	diagnostics         map[string][]diagnostic
	// heard holds the method and parameters of all else that the server sent.
	heard      []string
	tokenTypes []string
}

func launch(t testing.TB, dir string, args ...string) *client {
	c := &client{
		t: t, dir: dir, save: plain, cmd: exec.CommandContext(t.Context(), rho(t), append([]string{"lsp"}, args...)...), messages: make(chan message, 1000),
		buffers: map[string]string{}, versions: map[string]int{}, published: map[string]int{}, diagnostics: map[string][]diagnostic{},
	}
	c.cmd.Dir = t.TempDir()
	c.in, _ = c.cmd.StdinPipe()
	out, _ := c.cmd.StdoutPipe()
	if err := c.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.cmd.Wait() })
	go func() {
		defer close(c.messages)
		for reader := textproto.NewReader(bufio.NewReader(out)); ; {
			header, err := reader.ReadMIMEHeader()
			if err != nil {
				return
			}
			length, _ := strconv.Atoi(header.Get("Content-Length"))
			var m message
			body := make([]byte, length)
			if _, err := io.ReadFull(reader.R, body); err != nil || json.Unmarshal(body, &m) != nil {
				return
			}
			c.messages <- m
		}
	}()
	return c
}

var modernEditor = object{
	"workspace": object{
		"workspaceEdit": object{"documentChanges": true, "changeAnnotationSupport": object{}},
		"inlayHint":     object{"refreshSupport": true},
	},
	"textDocument": object{"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true}},
}

func (c *client) initialize(capabilities object) *client {
	var result struct {
		Capabilities struct {
			SemanticTokensProvider struct{ Legend struct{ TokenTypes []string } }
		}
	}
	c.call("initialize", object{"rootUri": c.uri(""), "capabilities": capabilities}, &result)
	c.tokenTypes = result.Capabilities.SemanticTokensProvider.Legend.TokenTypes
	c.notify("initialized", object{})
	return c
}

// start writes files into a new folder, whose name needs escaping, and serves that.
func start(t testing.TB, save func(string) string, files map[string]string) *client {
	c := launch(t, filepath.Join(t.TempDir(), "my 𝛒 #1"))
	c.save = save
	c.write(files)
	return c.initialize(modernEditor)
}

func (c *client) write(files map[string]string) {
	for name, text := range files {
		if strings.HasSuffix(name, ".rho") {
			text = c.save(text)
		}
		testenv.WriteFiles(c.t, c.dir, map[string]string{name: text})
	}
}

// awkwardly gives text a byte order mark and CRLF, and begins each line with a character outside the BMP.
func awkwardly(text string) string {
	return asOnWindows(regexp.MustCompile(`(?m)^(.)`).ReplaceAllString(text, "/*😀*/$1"))
}

var unawkward = strings.NewReplacer("\uFEFF", "", "\r\n", "\n", "/*😀*/", "")

func inEachEncoding(t *testing.T, files map[string]string, test func(*testing.T, *client)) {
	for name, save := range map[string]func(string) string{"plain": plain, "awkward": awkwardly} {
		t.Run(name, func(t *testing.T) { test(t, start(t, save, files)) })
	}
}

func (c *client) uri(name string) string {
	return (&url.URL{Scheme: "file", Path: filepath.Join(c.dir, name)}).String()
}

func (c *client) name(uri string) string {
	parsed, _ := url.Parse(uri)
	name, _ := filepath.Rel(c.dir, parsed.Path)
	return name
}

func (c *client) sendRaw(text string) {
	if _, err := io.WriteString(c.in, text); err != nil {
		c.t.Fatal(err)
	}
}

func framed(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func (c *client) send(m object) {
	m["jsonrpc"] = "2.0"
	body, _ := json.Marshal(m)
	c.sendRaw(framed(string(body)))
}

func (c *client) notify(method string, params any) {
	c.send(object{"method": method, "params": params})
}

// receive takes one message, and deals with it unless it is a response.
func (c *client) receive(waitingFor func() string) (m message) {
	c.t.Helper()
	select {
	case got, open := <-c.messages:
		if m = got; !open {
			c.t.Fatalf("the server ended before %s", waitingFor())
		}
	case <-time.After(patience):
		c.t.Fatalf("the server stalled before %s", waitingFor())
	}
	switch {
	case m.Method == "textDocument/publishDiagnostics":
		var params struct {
			URI         string
			Version     int
			Diagnostics []diagnostic
		}
		c.decode(m.Params, &params)
		c.diagnostics[c.name(params.URI)], c.published[c.name(params.URI)] = params.Diagnostics, params.Version
	case m.Method == "window/logMessage" && !c.tolerant || m.Error != nil && m.Error.Code == -32603:
		c.t.Fatalf("the server has a fault: %s %+v\n%q", m.Params, m.Error, c.buffers)
	case m.Method != "":
		if c.heard = append(c.heard, m.Method+" "+string(m.Params)); m.ID != nil {
			c.send(object{"id": m.ID, "result": nil})
		}
	}
	return m
}

func (c *client) response() message {
	c.t.Helper()
	for {
		if m := c.receive(func() string { return "a response" }); m.Method == "" {
			return m
		}
	}
}

func (c *client) try(method string, params any) message {
	c.t.Helper()
	c.lastID++
	c.send(object{"id": c.lastID, "method": method, "params": params})
	m := c.response()
	if string(m.ID) != strconv.Itoa(c.lastID) {
		c.t.Fatalf("request %d has the response %s", c.lastID, m.ID)
	}
	return m
}

func (c *client) call(method string, params, result any) {
	c.t.Helper()
	m := c.try(method, params)
	if m.Error != nil {
		c.t.Fatalf("%s %v: %s", method, params, m.Error.Message)
	}
	c.decode(m.Result, result)
}

func (c *client) decode(text json.RawMessage, into any) {
	if err := json.Unmarshal(text, into); err != nil {
		c.t.Fatalf("%v: %s", err, text)
	}
}

// text is a buffer, or a file as an editor would load it: with its byte order mark hidden.
func (c *client) text(name string) string {
	if text, open := c.buffers[name]; open {
		return text
	}
	data, _ := os.ReadFile(filepath.Join(c.dir, name))
	return strings.TrimPrefix(string(data), "\uFEFF")
}

// open sends any byte order mark too, as some editors do.
func (c *client) open(names ...string) {
	for _, name := range names {
		c.openAs(name, read(c.t, c.dir, name))
	}
}

func (c *client) openAs(name, text string) {
	c.buffers[name] = text
	c.versions[name]++
	c.notify("textDocument/didOpen", object{"textDocument": object{"uri": c.uri(name), "languageId": "rho", "version": c.versions[name], "text": text}})
}

func (c *client) close(name string) {
	delete(c.buffers, name)
	c.notify("textDocument/didClose", c.file(name))
}

func (c *client) file(name string) object { return object{"textDocument": object{"uri": c.uri(name)}} }

func positionOf(before string) position {
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return position{strings.Count(before, "\n"), len(utf16.Encode([]rune(line)))}
}

func (c *client) offsetOf(text string, p position) int {
	lines := strings.SplitAfter(text, "\n")
	units := utf16.Encode([]rune(strings.TrimRight(lines[p.Line], "\r\n")))
	if p.Character > len(units) {
		c.t.Fatalf("%v is past the end of %q", p, lines[p.Line])
	}
	return len(strings.Join(lines[:p.Line], "")) + len(string(utf16.Decode(units[:p.Character])))
}

// find returns the offset of the "‸" in some text of a file.
func (c *client) find(name, marked string) int {
	c.t.Helper()
	before, after, _ := strings.Cut(marked, "‸")
	if strings.Count(c.text(name), before+after) != 1 {
		c.t.Fatalf("%q is not once in:\n%s", marked, c.text(name))
	}
	return strings.Index(c.text(name), before+after) + len(before)
}

// at returns the parameters of a request at the "‸".
func (c *client) at(name, marked string) object {
	c.t.Helper()
	return c.atOffset(name, c.find(name, marked))
}

func (c *client) atOffset(name string, offset int) object {
	p := positionOf(c.text(name)[:offset])
	return object{"textDocument": object{"uri": c.uri(name)}, "position": p, "range": textRange{p, p}, "context": object{"includeDeclaration": true}}
}

func (c *client) splice(name string, start, end int, text string) {
	old := c.buffers[name]
	c.buffers[name] = old[:start] + text + old[end:]
	c.versions[name]++
	c.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": c.uri(name), "version": c.versions[name]},
		"contentChanges": []object{{"range": textRange{positionOf(old[:start]), positionOf(old[:end])}, "text": text}},
	})
}

func (c *client) replace(name, old, text string) {
	c.t.Helper()
	start := c.find(name, "‸"+old)
	c.splice(name, start, start+len(old), text)
}

func (c *client) applyTo(name string, edits []textEdit) {
	if _, open := c.buffers[name]; !open {
		c.openAs(name, c.text(name))
	}
	for _, edit := range slices.Backward(edits) {
		c.splice(name, c.offsetOf(c.text(name), edit.Range.Start), c.offsetOf(c.text(name), edit.Range.End), edit.NewText)
	}
}

func (c *client) apply(edit workspaceEdit) {
	for uri, edits := range edit.Changes {
		c.applyTo(c.name(uri), edits)
	}
	for _, change := range edit.DocumentChanges {
		name := c.name(change.TextDocument.URI)
		if _, open := c.buffers[name]; open != (change.TextDocument.Version != nil) || open && *change.TextDocument.Version != c.versions[name] {
			c.t.Fatalf("an edit is for another version of %s", name)
		}
		c.applyTo(name, change.Edits)
	}
}

func (c *client) covered(name string, r textRange) string {
	text := c.text(name)
	return text[c.offsetOf(text, r.Start):c.offsetOf(text, r.End)]
}

// describe gives a location as "file:line text".
func (c *client) describe(at location) string {
	return fmt.Sprintf("%s:%d %s", filepath.Base(c.name(at.URI)), at.Range.Start.Line+1, c.covered(c.name(at.URI), at.Range))
}

// settle waits for the diagnostics of a buffer as it is now.
func (c *client) settle(name string) {
	c.t.Helper()
	for _, open := c.buffers[name]; open && c.published[name] != c.versions[name]; {
		c.receive(func() string { return "the diagnostics of " + name })
	}
}

// expect waits until a file has these diagnostics and no others. Each is a pattern for "source severity «text» message".
func (c *client) expect(name string, patterns ...string) {
	c.t.Helper()
	for c.settle(name); ; {
		var got []string
		for _, d := range c.diagnostics[name] {
			got = append(got, fmt.Sprintf("%s %d «%s» %s", d.Source, d.Severity, c.coveredIfFresh(name, d.Range), d.Message))
		}
		if slices.EqualFunc(got, patterns, func(line, pattern string) bool { return regexp.MustCompile(pattern).MatchString(line) }) {
			return
		}
		c.receive(func() string { return fmt.Sprintf("%s had %q; it has %q", name, patterns, got) })
	}
}

func (c *client) coveredIfFresh(name string, r textRange) string {
	if lines := strings.Split(c.text(name), "\n"); r.End.Line >= len(lines) || r.End.Character > len([]rune(lines[r.End.Line]))+1 {
		return ""
	}
	return c.covered(name, r)
}

func equal[T comparable](t testing.TB, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%#v\nwant:\n%#v", got, want)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
