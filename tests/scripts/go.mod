// These tests need testscript. In the root's go.mod it would raise every consumer's version.
module github.com/rules-rho/rules_rho/tests/scripts

go 1.24.12

require (
	github.com/rogpeppe/go-internal v1.14.1
	github.com/rules-rho/rules_rho v0.0.0
)

require (
	golang.org/x/sys v0.30.0 // indirect
	golang.org/x/tools v0.26.0 // indirect
)

replace github.com/rules-rho/rules_rho => ../..
