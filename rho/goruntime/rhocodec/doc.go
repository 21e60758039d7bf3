// Package rhocodec is the codec and JSON code of Go that is generated with --go-runtime shared.
//
// It is for generated code alone, which without that option carries the same code itself.
package rhocodec

// RunsGeneratedCodeV1 is named by generated code, which so fails to compile against a runtime that is too old or too new for it.
const RunsGeneratedCodeV1 = true
