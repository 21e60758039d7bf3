// Package python holds the sources of rho_link, the Python package with the host's end of a channel or a link.
package python

import "embed"

// Sources has pyproject.toml, and the package under rho_link/.
//
//go:embed pyproject.toml rho_link/py.typed rho_link/*.py rho_link/*/*.py
var Sources embed.FS
