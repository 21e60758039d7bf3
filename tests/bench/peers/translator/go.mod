// This module's path lies under rho, so that it may import what is internal there.
module github.com/rules-rho/rules_rho/rho/benchtranslator

go 1.24.12
