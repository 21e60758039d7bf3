#!/bin/sh
# `bazel run` starts in the runfiles, where the caller's relative paths mean nothing.
set -eu
rho=$PWD/${RHO_BINARY:?start this with bazel run}
cd "$BUILD_WORKING_DIRECTORY"
exec "$rho" "$@"
