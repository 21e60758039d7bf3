package golang

import (
	"bytes"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
)

// With the shared runtime, a file imports the support code rather than carry it. The code that is printed is the same,
// but for its names: rhoExtend becomes rhocodec.Extend. A test writes the runtime's packages from the support code.

const sharedFolder = "github.com/rules-rho/rules_rho/rho/goruntime/"

// sharedVersion is the constant by which a runtime says that it can run the code that is printed here. When that code
// comes to need more of the runtime, add the next to rhocodec and name it here; take one away only with what it stands for.
const sharedVersion = "RunsGeneratedCodeV1"

// sharedPackages has the names that each package exports, without their "rho". The codec is apart so that it needs no net/http.
var sharedPackages = []struct {
	name    string
	exports naming.Words
}{
	{"rhocodec", naming.NewWords(`Error ShortAndWrongVersion Must Under Extend BoolByte GetText GetString PutText Trim Memory CopyNumbers Load JoinMasks
		Shape Member Fill ToJSON AppendJSON FromJSON ParseJSON Kind Flag Unsigned Masks Signed Float Text Array List Option Union Message
		Bool U8 U16 U32 U64 I8 I16 I32 I64 F32 F64`)},
	{"rhorpc", naming.NewWords(`RPC Layout Value Failure Route Handler UploadHandler DownloadHandler EventHandler
		Call Subscribe Publish Transport Carrier Feed WithMissed ReportMissed ServeCall ServeTransfer ServeEvent
		OverHTTP OverLink EdgeOverHTTP EdgeOverLink UploadOverHTTP UploadOverLink DownloadOverHTTP DownloadOverLink FeedOverHTTP FeedOverLink`)},
}

// sharedName returns the package and the name that a name of the support code has in the runtime, or "" if it is not exported.
func sharedName(name string) (packageName, exported string) {
	if exported, ok := strings.CutPrefix(name, "rho"); ok {
		for _, p := range sharedPackages {
			if p.exports[exported] {
				return p.name, exported
			}
		}
	}
	return "", ""
}

// signatureImports are those that a file otherwise has by way of its support code.
var signatureImports = map[string]string{"context": "context", "http": "net/http", "io": "io", "iter": "iter"}

// referToShared returns code with the runtime's names, and adds its imports. It leaves comments and strings alone, which hold users' text.
func (g *generator) referToShared(code []byte) []byte {
	out := make([]byte, 0, len(code)+len(code)/8)
	for len(code) > 0 {
		token := code[:tokenLength(code)]
		if code = code[len(token):]; bytes.HasPrefix(token, []byte("rho")) {
			if packageName, exported := sharedName(string(token)); packageName != "" {
				g.imports[sharedFolder+packageName], token = "", []byte(packageName+"."+exported)
			}
		} else if len(code) > 0 && code[0] == '.' && signatureImports[string(token)] != "" {
			g.std(signatureImports[string(token)])
		}
		out = append(out, token...)
	}
	return out
}

// tokenLength measures the comment, string or word that begins printed code, or else gives 1.
func tokenLength(code []byte) (n int) {
	switch {
	case bytes.HasPrefix(code, []byte("//")):
		return bytes.IndexByte(code, '\n')
	case code[0] == '"':
		for n = 1; code[n] != '"'; n++ {
			if code[n] == '\\' {
				n++
			}
		}
		return n + 1
	}
	for n < len(code) && isWordByte(code[n]) {
		n++
	}
	return max(n, 1)
}

// printSharedNames prints the check of the runtime's version, and the exported names that are otherwise in the support code.
func (g *generator) printSharedNames() {
	g.imports[sharedFolder+"rhocodec"] = ""
	g.out.Comment("If this does not compile, require the version of rules_rho that generated this file, or generate it again.")
	g.out.Linef("const _ = rhocodec.%s", sharedVersion)
	g.out.Blank()
	g.out.Comment("The causes of failure, for errors.Is.")
	for causes := range slices.Chunk(strings.Fields(errorCauses), 3) {
		g.out.Linef("const %s = rhocodec.%s", strings.Join(causes, ", "), strings.Join(causes, ", rhocodec."))
	}
	if g.supports[rpcSupport] {
		g.imports[sharedFolder+"rhorpc"] = ""
		g.out.Blank()
		g.out.Comment("LinkCaller makes calls over a link. A *link.Conn is one.")
		g.out.Linef("type LinkCaller = rhorpc.LinkCaller")
	}
}
