// These tests import code that exists only under Bazel. This file keeps the go command out.
module example.com/rules

go 1.24
