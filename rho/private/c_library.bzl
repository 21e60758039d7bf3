"""rho_c_library."""

load("@rules_cc//cc:cc_library.bzl", "cc_library")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load(":back_ends.bzl", "BACK_ENDS")
load(":c_exports.bzl", "export_headers")
load(":generate.bzl", "generate", "reference_path")
load(":libraries.bzl", "libraries_aspect")
load(":macros.bzl", "addable", "helper_attrs")
load(":schema.bzl", "SCHEMAS_ATTRS")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

visibility("//rho/...")

def _rho_c_sources_impl(ctx):
    label = ctx.label.same_package_label(ctx.attr.library_name)
    generated = generate(ctx, label, "c", ctx.outputs.hdrs + ctx.outputs.srcs, reference_path(label, "c"))
    return [
        DefaultInfo(files = depset(ctx.outputs.srcs)),
        generated,
        # A header includes that of every type that it names, which may be two dependencies away.
        export_headers([holder for holder in generated.dependencies.holders.to_list() if CcInfo in holder]),
    ]

_rho_c_sources = rule(
    implementation = _rho_c_sources_impl,
    attrs = SCHEMAS_ATTRS | BACK_ENDS["c"].attrs | {
        "deps": attr.label_list(providers = [CcInfo], aspects = [libraries_aspect]),
        "hdrs": attr.output_list(),
        "library_name": attr.string(),
        "srcs": attr.output_list(),
    },
    provides = [CcInfo],
    toolchains = [TOOLCHAIN_TYPE],
)

def rho_c_library(name, schemas, deps = [], bus = False, prefix = "", layout = "packed", copts = [], optimize = "speed", buffers = "stack", **kwargs):
    """A C library for whichever toolchain and platform the build uses, included as `"PACKAGE/NAME/protocol.h"`.

    Args:
      name: The library's name.
      schemas: The `rho_schema` targets whose `srcs` to generate. They share one namespace.
      deps: The C libraries for every other file that those reach, directly or through `cc_library` targets.
      bus: Whether to add `protocol_bus.h`, over the bus that the flag `@rules_rho//rho:event_bus` names. Not configurable.
      prefix: A prefix for the names of types, functions and macros, so that one source file can use two schemas.
      layout: `packed` structs, or `aligned` ones for code that takes a member's address. The same in all of `deps`.
      copts: Options for compiling the generated code.
      optimize: `speed` for straight-line code, or `size` for tables and one walker, which take less flash on a large schema. `deps` may differ.
      buffers: Where `protocol_bus.c` keeps messages: on the `stack`, or in one `static` buffer, so that the stack does not depend on their sizes.
      **kwargs: Common attributes, and others of `cc_library`. `srcs` and `hdrs` join the generated ones.
    """
    if type(bus) == "select":
        fail("rho_c_library {}: `bus` cannot be a select. To vary the bus, give @rules_rho//rho:event_bus an alias that is one.".format(name))
    stems = [name + "/protocol"] + ([name + "/protocol_bus"] if bus else [])
    hdrs = [stem + ".h" for stem in stems]
    _rho_c_sources(
        name = name + ".sources",
        library_name = name,
        schemas = schemas,
        deps = deps,
        prefix = prefix,
        layout = layout,
        optimize = optimize,
        buffers = buffers,
        hdrs = hdrs,
        srcs = [stem + ".c" for stem in stems],
        **helper_attrs(kwargs)
    )
    cc_library(
        name = name,
        srcs = [name + ".sources"] + addable(kwargs.pop("srcs", None)),
        hdrs = hdrs + addable(kwargs.pop("hdrs", None)),
        copts = copts,
        deps = addable(deps) + [name + ".sources"] + ([Label(":event_bus")] if bus else []),
        **kwargs
    )
