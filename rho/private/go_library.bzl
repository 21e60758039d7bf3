"""rho_go_library."""

load("@rules_go//go:def.bzl", "GoArchive", "GoInfo", "go_context", "go_library", "new_go_info")
load(":back_ends.bzl", "BACK_ENDS")
load(":generate.bzl", "generate")
load(":libraries.bzl", "libraries_aspect")
load(":macros.bzl", "helper_attrs")
load(":schema.bzl", "SCHEMAS_ATTRS")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

visibility("//rho/...")

def _rho_go_sources_impl(ctx):
    source = ctx.actions.declare_file(ctx.attr.library + "/protocol.go")
    generated = generate(ctx, ctx.label.same_package_label(ctx.attr.library), "go", [source], ctx.attr.importpath)

    # Generated code may name a type two packages away, and Go may import only direct dependencies.
    archives = [dep[GoArchive] for dep in ctx.attr.deps + generated.dependencies.go_deps.to_list()]
    return [
        DefaultInfo(files = depset([source])),
        generated,
        new_go_info(go_context(ctx), struct(), generated_srcs = [source], deps = archives),
    ]

_rho_go_sources = rule(
    implementation = _rho_go_sources_impl,
    attrs = SCHEMAS_ATTRS | BACK_ENDS["go"].attrs | {
        "deps": attr.label_list(providers = [GoArchive], aspects = [libraries_aspect]),
        "importpath": attr.string(mandatory = True),
        "library": attr.string(),
        "_go_context_data": attr.label(default = "@rules_go//:go_context_data"),
    },
    provides = [GoInfo],
    toolchains = [TOOLCHAIN_TYPE, "@rules_go//go:toolchain"],
)

def rho_go_library(name, schemas, importpath, deps = [], package = "", strings = "inline", **kwargs):
    """A Go library, usable in `deps` and `embed`.

    Args:
      name: The library's name.
      schemas: The `rho_schema` targets whose `srcs` to generate. They share one namespace.
      importpath: The package's import path.
      deps: The Go libraries for every other file that those reach. Where a `go_library` embeds one, name the embedder.
      package: The package's name; by default the last element of `importpath`, made a valid name.
      strings: `inline` strings, which never allocate, or `native` ones, of Go's `string` type.
      **kwargs: Common attributes, and others of `go_library`.
    """
    _rho_go_sources(
        name = name + ".sources",
        library = name,
        schemas = schemas,
        importpath = importpath,
        deps = deps,
        package = package,
        strings = strings,
        **helper_attrs(kwargs)
    )
    go_library(
        name = name,
        embed = [name + ".sources"],
        importpath = importpath,
        **kwargs
    )
