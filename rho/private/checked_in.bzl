"""rho_checked_in."""

load("@bazel_skylib//lib:paths.bzl", "paths")
load("@bazel_skylib//lib:shell.bzl", "shell")
load(":generate.bzl", "FILES")
load(":libraries.bzl", "LibrariesInfo", "libraries_aspect")
load(":macros.bzl", "helper_attrs")
load(":toolchain.bzl", "display")

visibility("//rho/...")

def _impl(ctx, command, update_label):
    files = ctx.attr.library[LibrariesInfo].files
    if not files:
        fail("{}: {} generates nothing. `library` takes a rho_c_library, rho_go_library or rho_generate.".format(
            display(ctx.label),
            display(ctx.attr.library.label),
        ))
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.expand_template(
        template = ctx.file._template,
        output = script,
        substitutions = {
            "{command}": command,
            "{files}": " ".join([shell.quote(file.short_path) for file in files]),
            "{folder}": shell.quote(paths.normalize(paths.join(
                "../" + ctx.label.repo_name if ctx.label.repo_name else "",
                ctx.label.package,
                ctx.attr.directory,
            ))),
            "{update}": shell.quote(display(update_label)),
        },
        is_executable = True,
    )
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles(files + ctx.files.copies))]

def _update_impl(ctx):
    if ctx.label.repo_name:
        fail("{} writes to the source tree, so run it in its own repository.".format(ctx.label))
    return _impl(ctx, "update", ctx.label)

def _test_impl(ctx):
    return _impl(ctx, "check", ctx.label.same_package_label(ctx.label.name + ".update"))

_ATTRS = {
    "copies": attr.label_list(allow_files = True),
    "directory": attr.string(),
    "library": attr.label(mandatory = True, aspects = [libraries_aspect]),
    "_template": attr.label(default = ":checked_in.sh.tpl", allow_single_file = True),
}

_rho_checked_in_update = rule(implementation = _update_impl, attrs = _ATTRS, executable = True)
_rho_checked_in_test = rule(implementation = _test_impl, attrs = _ATTRS, test = True)

def rho_checked_in(name, library, directory = ".", **kwargs):
    """Tests that the source tree has a fresh copy of generated files, for gopls, `go build` and vendors' IDEs.

    `bazel run NAME.update` writes the copy. It never overwrites a file that was not generated.

    Args:
      name: The test's name.
      library: A `rho_c_library`, `rho_go_library` or `rho_generate`.
      directory: Where the copy goes: this package's folder, or one below it that has no BUILD file.
      **kwargs: Common attributes of tests.
    """
    directory = paths.normalize(directory)
    if paths.is_absolute(directory) or directory.split("/")[0] == "..":
        fail("rho_checked_in {}: {} is outside this package. Declare the rule in the package that gets the copy.".format(name, directory))
    for package in native.subpackages(include = ["**"], allow_empty = True) if directory != "." else []:
        if paths.starts_with(directory, package):
            fail("rho_checked_in {}: {} is in another package. Declare the rule in the package that gets the copy.".format(name, directory))

    _rho_checked_in_update(name = name + ".update", library = library, directory = directory, **helper_attrs(kwargs))
    _rho_checked_in_test(
        name = name,
        library = library,
        directory = directory,
        copies = native.glob(
            [paths.normalize(paths.join(directory, file)) for files in FILES.values() for file in files],
            allow_empty = True,
        ),
        **({"size": "small"} | kwargs)
    )
