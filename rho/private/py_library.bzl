"""rho_py_library."""

load("@rules_python//python:py_library.bzl", "py_library")
load(":generate.bzl", "generate", "reference_path")
load(":libraries.bzl", "libraries_aspect")
load(":macros.bzl", "addable", "helper_attrs")
load(":schema.bzl", "SCHEMAS_ATTRS")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

visibility("//rho/...")

def _rho_py_sources_impl(ctx):
    label = ctx.label.same_package_label(ctx.attr.library_name)
    return [
        DefaultInfo(files = depset([ctx.outputs.module])),
        generate(ctx, label, "python", [ctx.outputs.module], reference_path(label, "python")),
    ]

_rho_py_sources = rule(
    implementation = _rho_py_sources_impl,
    attrs = SCHEMAS_ATTRS | {
        "deps": attr.label_list(aspects = [libraries_aspect]),
        "library_name": attr.string(),
        "module": attr.output(),
    },
    toolchains = [TOOLCHAIN_TYPE],
)

def rho_py_library(name, schemas, deps = [], **kwargs):
    """A `py_library`, imported as `from PACKAGE.NAME import protocol`, with dots for the package's slashes.

    Args:
      name: The library's name.
      schemas: The `rho_schema` targets whose `srcs` to generate. They share one namespace.
      deps: The Python libraries for every other file that those reach, directly or through `py_library` targets.
      **kwargs: Common attributes, and others of `py_library`. `srcs` join the generated one.
    """
    _rho_py_sources(
        name = name + ".sources",
        library_name = name,
        schemas = schemas,
        deps = deps,
        module = name + "/protocol.py",
        **helper_attrs(kwargs)
    )
    py_library(
        name = name,
        srcs = [name + ".sources"] + addable(kwargs.pop("srcs", None)),
        deps = deps,
        **kwargs
    )
