bcr_test_module:
  module_path: examples/monorepo
  matrix:
    platform: [ubuntu2204, macos_arm64]
    bazel: [7.x, 8.x, 9.x]
  tasks:
    build_example:
      name: Build the example module
      platform: ${{ platform }}
      bazel: ${{ bazel }}
      build_targets: ["//..."]
