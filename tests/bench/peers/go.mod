module github.com/rules-rho/rules_rho/tests/bench/peers

go 1.24.12

require google.golang.org/protobuf v1.36.12

require github.com/planetscale/vtprotobuf v0.6.0

require (
	github.com/goccy/go-json v0.12.0
	github.com/rules-rho/rules_rho v0.0.0
	github.com/rules-rho/rules_rho/rho/benchtranslator v0.0.0
)

tool (
	github.com/planetscale/vtprotobuf/cmd/protoc-gen-go-vtproto
	google.golang.org/protobuf/cmd/protoc-gen-go
)

replace github.com/rules-rho/rules_rho => ../../..

replace github.com/rules-rho/rules_rho/rho/benchtranslator => ./translator
