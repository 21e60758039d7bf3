// Package runtime holds the sources of the C runtime: the framers, the default
// event bus, the link and the channel.
package runtime

import "embed"

// Sources has the headers under include/, the C files under src/, and rho.cmake.
//
//go:embed include src rho.cmake
var Sources embed.FS
