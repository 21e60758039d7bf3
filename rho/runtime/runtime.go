// Package runtime holds the sources of the C runtime: the framer, the default
// event bus and the link.
package runtime

import "embed"

// Sources has the headers under include/ and the C files under src/.
//
//go:embed include src
var Sources embed.FS
