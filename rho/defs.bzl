"""Rules that turn .rho schemas into C, Go and Rho. See docs/rules.md."""

load("//rho/private:breaking_test.bzl", _rho_breaking_test = "rho_breaking_test")
load("//rho/private:c_library.bzl", _rho_c_library = "rho_c_library")
load("//rho/private:checked_in.bzl", _rho_checked_in = "rho_checked_in")
load("//rho/private:generate.bzl", _rho_generate = "rho_generate")
load("//rho/private:go_library.bzl", _rho_go_library = "rho_go_library")
load("//rho/private:schema.bzl", _RhoSchemaInfo = "RhoSchemaInfo", _rho_schema = "rho_schema")
load("//rho/private:toolchain.bzl", _rho_toolchain = "rho_toolchain")
load("//rho/private:update.bzl", _rho_update = "rho_update")

rho_schema = _rho_schema
rho_c_library = _rho_c_library
rho_go_library = _rho_go_library
rho_generate = _rho_generate
rho_checked_in = _rho_checked_in
rho_breaking_test = _rho_breaking_test
rho_update = _rho_update
rho_toolchain = _rho_toolchain
RhoSchemaInfo = _RhoSchemaInfo
