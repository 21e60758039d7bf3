module github.com/rules-rho/rules_rho/tests/promises/goapi

go 1.24.12

require golang.org/x/exp v0.0.0-20250620022241-b7579e27df2b

require golang.org/x/tools v0.34.0 // indirect
