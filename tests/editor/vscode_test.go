package editor_test

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// copyExtension writes the extension's sources into a folder, and some scripts of the tests.
func copyExtension(t *testing.T, dir string, scripts ...string) {
	for _, name := range []string{"README.md", "extension.mjs", "language.json", "package.json", "rho.tmLanguage.json"} {
		testenv.WriteFiles(t, dir, map[string]string{name: read(t, "../../tools/vscode", name)})
	}
	for _, name := range scripts {
		testenv.WriteFiles(t, dir, map[string]string{name: read(t, "testdata", name)})
	}
}

func TestTheGrammar(t *testing.T) {
	short := strings.NewReplacer("storage.type", "kind", "storage.modifier", "modifier", "entity.name.function.decorator", "annotation", "entity.name.", "",
		"support.type.", "", "variable.other.", "", "constant.numeric", "number", "keyword.operator", "op", "keyword.other", "keyword", "string.quoted.double", "string")
	lines := [][2]string{
		{"namespace motor.v1 // 😀 message M", "namespace=keyword motor.v1=namespace // 😀 message M=comment.line.double-slash"},
		{`include "a//b.rho"`, `include=keyword.control.import "=string a//b.rho=string "=string`},
		{"const MAX: i16 = -6_000", "const=kind MAX=constant i16=primitive ==op -6_000=number"},
		{`const S: string = "\"\x41`, `const=kind S=constant string=primitive ==op "=string \"=constant.character.escape \x41=constant.character.escape`},
		{"type Row = f32[<=MAX]", "type=kind Row=type ==op f32=primitive <==op MAX=constant"},
		{"flags F: u8 { DRY = 0x1F  b2 = 0b10 }", "flags=kind F=type u8=primitive DRY=enummember ==op 0x1F=number b2=enummember ==op 0b10=number"},
		{"/* one", "/*=comment.block  one=comment.block"},
		{"rpc R */ union U { a: geo.v1.Point = 1  reserved 8 }", "rpc R =comment.block */=comment.block union=kind U=type a=property geo.v1.Point=type ==op 1=number reserved=keyword 8=number"},
		{"message M @id(2) { message: u8?  type: event  reserved: bool = true  my_upload2: u80 }",
			"message=kind M=type @id=annotation 2=number message=property u8=primitive ?=op type=property event=type reserved=property bool=primitive ==op true=constant.language my_upload2=property u80=type"},
		{"extensions { g: f32 = 1.5e-3 @range(0, 2)  f: F = DRY|HOT }",
			"extensions=keyword g=property f32=primitive ==op 1.5e-3=number @range=annotation 0=number 2=number f=property F=type ==op DRY=constant |=op HOT=constant"},
		{"service S @edge : A, b.v1.B {", "service=kind S=type @edge=annotation A=entity.other.inherited-class b.v1.B=entity.other.inherited-class"},
		{"rpc R { request {} upload response {} error {} }", "rpc=kind R=function request=keyword upload=keyword response=keyword error=keyword"},
		{"event Tick  readonly attribute rate: u16 }", "event=kind Tick=type readonly=modifier attribute=kind rate=property u16=primitive"},
	}
	dir, text := t.TempDir(), ""
	testenv.NodeProject(t, dir)
	copyExtension(t, dir, "colour.mjs")
	for _, line := range lines {
		text += line[0] + "\n"
	}
	testenv.WriteFiles(t, dir, map[string]string{"a.rho": text})
	got := strings.Split(short.Replace(testenv.Run(t, dir, "node", "colour.mjs", "a.rho")), "\n")
	for i, line := range lines {
		equal(t, got[i:i+1], line[1])
	}
}

func expectActivation(t *testing.T, bundle string) {
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"activate.mjs": read(t, "testdata/activate.mjs"), "my lib/lib.rho": ""})
	equal(t, []string{testenv.Run(t, dir, "node", "activate.mjs", bundle, rho(t), "my lib")}, `unknown type "float"; write "f32"`+"\n")
	contains(t, testenv.Run(t, dir, "node", "activate.mjs", bundle, filepath.Join(dir, "none"), "."), "did not start")
}

func TestTheExtensionStartsTheServer(t *testing.T) {
	dir := t.TempDir()
	testenv.NodeProject(t, dir)
	copyExtension(t, dir)
	testenv.Run(t, dir, "npm", "run", "bundle")
	expectActivation(t, filepath.Join(dir, "build", "extension.cjs"))
}

func TestTheExtensionPacksAsTheManualSays(t *testing.T) {
	if testing.Short() {
		t.Skip("installing vsce takes half a minute")
	}
	root := t.TempDir()
	dir := filepath.Join(root, "tools", "vscode")
	copyExtension(t, dir)
	for _, block := range testenv.CodeBlocks(t, "../../docs/editor.md", "sh") {
		if packing, _, found := strings.Cut(block, "code --install-extension build/rho.vsix"); found {
			testenv.Run(t, root, "sh", "-ec", packing)
		}
	}
	archive, err := zip.OpenReader(filepath.Join(dir, "build", "rho.vsix"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	unpacked := t.TempDir()
	if err := os.CopyFS(unpacked, archive); err != nil {
		t.Fatal(err)
	}
	contains(t, read(t, unpacked, "extension.vsixmanifest"), `Id="rho-schema"`)
	var manifest struct {
		Main        string
		Contributes struct {
			Languages []struct{ Configuration string }
			Grammars  []struct{ Path string }
		}
	}
	if err := json.Unmarshal([]byte(read(t, unpacked, "extension/package.json")), &manifest); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{manifest.Contributes.Languages[0].Configuration, manifest.Contributes.Grammars[0].Path} {
		if data, err := fs.ReadFile(archive, filepath.Join("extension", name)); err != nil || !json.Valid(data) {
			t.Errorf("%s is not in the package as JSON: %v", name, err)
		}
	}
	expectActivation(t, filepath.Join(unpacked, "extension", manifest.Main))
}
