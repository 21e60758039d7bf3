"""rho_checked_in."""

load(":back_ends.bzl", "BACK_ENDS")
load(":libraries.bzl", "LibrariesInfo", "libraries_aspect")
load(":source_tree.bzl", "SOURCE_TREE_ATTRS", "generator_script", "source_tree_args", "test_and_update")
load(":toolchain.bzl", "TOOLCHAIN_TYPE", "display")

visibility("//rho/...")

def _impl(ctx):
    files = ctx.attr.library[LibrariesInfo].files
    if not files:
        fail("{}: {} generates nothing. `library` takes a rho_c_library, rho_go_library or rho_generate.".format(
            display(ctx.label),
            display(ctx.attr.library.label),
        ))
    args = source_tree_args(ctx).add_all([file.short_path for file in files], before_each = "--generated")
    return generator_script(ctx, args, depset(files))

_ATTRS = SOURCE_TREE_ATTRS | {"library": attr.label(mandatory = True, aspects = [libraries_aspect])}

_rho_checked_in_test = rule(implementation = _impl, attrs = _ATTRS, toolchains = [TOOLCHAIN_TYPE], test = True)
_rho_checked_in_update = rule(implementation = _impl, attrs = _ATTRS, toolchains = [TOOLCHAIN_TYPE], executable = True)

def rho_checked_in(name, library, directory = ".", **kwargs):
    """Tests that the source tree has a fresh copy of generated files, for gopls, `go build` and vendors' IDEs.

    `bazel run NAME.update` writes the copy. It never overwrites a file that was not generated.

    Args:
      name: The test's name.
      library: A `rho_c_library`, `rho_go_library`, `rho_py_library` or `rho_generate`.
      directory: Where the copy goes: this package's folder, or one below it that has no BUILD file.
      **kwargs: Common attributes of tests.
    """
    test_and_update(
        name = name,
        test_rule = _rho_checked_in_test,
        update_rule = _rho_checked_in_update,
        subject = "copy",
        path = "." if directory == None else directory,
        files = [file for back_end in BACK_ENDS.values() for file in back_end.files],
        attrs = {"library": library},
        common = kwargs,
    )
