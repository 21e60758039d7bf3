// The importer needs protocompile. In the root's go.mod, every consumer would need it too.
module github.com/rules-rho/rules_rho/rho/cmd/rho-import

go 1.24.12

require (
	github.com/bufbuild/protocompile v0.14.1
	github.com/rules-rho/rules_rho v0.0.0
	github.com/spf13/pflag v1.0.5
	golang.org/x/text v0.22.0
	google.golang.org/protobuf v1.36.12
)

require golang.org/x/sync v0.11.0 // indirect

replace github.com/rules-rho/rules_rho => ../../..
