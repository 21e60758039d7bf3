// Package runtime holds the sources of the C runtime: the framers, the default
// event bus, the link and the channel.
package runtime

import "embed"

// Sources has the headers under include/ and the C files under src/.
//
//go:embed include src
var Sources embed.FS
