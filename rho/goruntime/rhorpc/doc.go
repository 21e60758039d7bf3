// Package rhorpc has the HTTP handlers and the clients of Go that is generated with --go-runtime shared.
//
// It is for generated code alone. Only a package with rpcs or events imports it, so that a codec needs no net/http.
package rhorpc
