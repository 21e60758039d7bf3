"""The rule for Python. It has a file of its own, so that only its users load rules_python. See docs/rules.md."""

load("//rho/private:py_library.bzl", _rho_py_library = "rho_py_library")

rho_py_library = _rho_py_library
