"""rho_go_library."""

load("@rules_go//go:def.bzl", "GoArchive", "GoInfo", "go_context", "go_library", "new_go_info")
load(":back_ends.bzl", "BACK_ENDS")
load(":generate.bzl", "generate")
load(":go_platform.bzl", "NEEDS_GO")
load(":libraries.bzl", "LibrariesInfo", "libraries_aspect")
load(":macros.bzl", "addable", "helper_attrs")
load(":schema.bzl", "SCHEMAS_ATTRS")
load(":toolchain.bzl", "TOOLCHAIN_TYPE", "display")

visibility("//rho/...")

def _rho_go_sources_impl(ctx):
    label = ctx.label.same_package_label(ctx.attr.library_name)
    for embedded in ctx.attr.beside:
        if embedded[LibrariesInfo].files:
            fail("{}: `embed` cannot take {}, as a Go package holds one generated file. List the schemas of both in `schemas`.".format(
                display(label),
                display(embedded.label),
            ))
    source = ctx.actions.declare_file(label.name + "/protocol.go")
    generated = generate(ctx, label, "go", [source], ctx.attr.importpath)

    # Generated code may name a type two packages away, and Go may import only direct dependencies.
    archives = [dep[GoArchive] for dep in ctx.attr.deps + generated.dependencies.holders.to_list() if GoArchive in dep]
    if ctx.attr.runtime == "shared":
        archives += [dep[GoArchive] for dep in ctx.attr._shared_runtime]
    return [
        DefaultInfo(files = depset([source])),
        generated,
        new_go_info(go_context(ctx), struct(), generated_srcs = [source], deps = archives),
    ]

_rho_go_sources = rule(
    implementation = _rho_go_sources_impl,
    attrs = SCHEMAS_ATTRS | BACK_ENDS["go"].attrs | {
        "beside": attr.label_list(aspects = [libraries_aspect]),
        "deps": attr.label_list(providers = [GoArchive], aspects = [libraries_aspect]),
        "importpath": attr.string(mandatory = True),
        # Not `library`, which rules_go's packages driver reads as a target.
        "library_name": attr.string(),
        "_go_context_data": attr.label(default = "@rules_go//:go_context_data"),
        "_shared_runtime": attr.label_list(default = ["//rho/goruntime/rhocodec", "//rho/goruntime/rhorpc"]),
    },
    provides = [GoInfo],
    toolchains = [TOOLCHAIN_TYPE, "@rules_go//go:toolchain"],
)

def rho_go_library(name, schemas, importpath, deps = [], package = "", strings = "inline", runtime = "inline", **kwargs):
    """A Go library, usable in `deps` and `embed`. A build for a platform that has no Go toolchain skips it.

    Args:
      name: The library's name.
      schemas: The `rho_schema` targets whose `srcs` to generate. They share one namespace.
      importpath: The package's import path.
      deps: The Go libraries for every other file that those reach. Where a `go_library` embeds one, name the embedder.
      package: The package's name; by default the last element of `importpath`, made a valid name.
      strings: `inline` strings, which never allocate, or `native` ones, of Go's `string` type.
      runtime: `inline` support code, which needs only the standard library, or `shared`, which imports it from rules_rho.
      **kwargs: Common attributes, and others of `go_library`. `srcs` and `embed` add hand-written code to the package.
    """
    embed = addable(kwargs.pop("embed", None))
    kwargs["target_compatible_with"] = addable(kwargs.get("target_compatible_with")) + NEEDS_GO
    _rho_go_sources(
        name = name + ".sources",
        library_name = name,
        beside = embed,
        schemas = schemas,
        importpath = importpath,
        deps = deps,
        package = package,
        runtime = runtime,
        strings = strings,
        **helper_attrs(kwargs)
    )
    go_library(
        name = name,
        embed = [name + ".sources"] + embed,
        importpath = importpath,
        **kwargs
    )
