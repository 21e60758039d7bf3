"""rho_generate, and the action that the libraries share with it."""

load("@bazel_skylib//lib:paths.bzl", "paths")
load(":libraries.bzl", "GeneratedInfo", "libraries_aspect", "merge_deps")
load(":schema.bzl", "RhoSchemaInfo", "SCHEMAS_ATTRS", "add_schemas")
load(":toolchain.bzl", "TOOLCHAIN_TYPE", "display", "generator_args", "run_generator")

visibility("//rho/...")

FILES = {
    "c": ["protocol.h", "protocol.c", "protocol_bus.h", "protocol_bus.c"],
    "go": ["protocol.go"],
    "rho": ["protocol.rho"],
}

C_ATTRS = {
    "layout": attr.string(doc = "For C: `packed` structs, or `aligned` ones.", default = "packed", values = ["packed", "aligned"]),
    "prefix": attr.string(doc = "For C: a prefix for the names of types, functions and macros."),
}

GO_ATTRS = {
    "package": attr.string(doc = "For Go: the package's name; `protocol` if not given."),
    "strings": attr.string(doc = "For Go: `inline` strings, which never allocate, or `native` ones.", default = "inline", values = ["inline", "native"]),
}

def header_path(label):
    """Returns the path by which C includes a library's header, from any repository."""
    return paths.join(label.package, label.name, "protocol.h")

def generate(ctx, label, target, outputs, reference, bare = False):
    """Runs the generator on `ctx.attr.schemas`, given the libraries in `ctx.attr.deps`.

    Args:
      ctx: the context of a rule that also has the attributes for `target`.
      label: the label that the user wrote.
      target: a key of FILES.
      outputs: Files with some of those names.
      reference: the header or import path by which other generated code refers to this.
      bare: whether to generate also the included files that `deps` do not hold.

    Returns:
      A GeneratedInfo.
    """
    schemas = [schema[RhoSchemaInfo] for schema in ctx.attr.schemas]
    dependencies = merge_deps(ctx.attr.deps)
    library = {"label": display(label), "reference": reference, "schemas": [schema._label for schema in schemas], "target": target}
    library |= {name: getattr(ctx.attr, name) for name in {"c": C_ATTRS, "go": GO_ATTRS, "rho": {}}[target]}
    if bare:
        library["bare"] = True

    args = generator_args(ctx, "generate", label).add("--library", json.encode(library))
    args.add_all(dependencies.libraries, before_each = "--dep")
    args.add_all(outputs, before_each = "--out")
    run_generator(
        ctx,
        args,
        inputs = add_schemas(args, schemas),
        outputs = outputs,
        mnemonic = "RhoGenerate",
        progress_message = "Generating {} for {}".format(target.capitalize(), display(label)),
    )
    return GeneratedInfo(dependencies = dependencies, files = outputs, library = json.encode(library))

def _rho_generate_impl(ctx):
    target = ctx.attr.target
    outputs = [getattr(ctx.outputs, name) for name in FILES[target]]
    reference = header_path(ctx.label) if target == "c" else ""
    return [DefaultInfo(files = depset(outputs)), generate(ctx, ctx.label, target, outputs, reference, bare = True)]

rho_generate = rule(
    doc = """Generates the files for one target language, and compiles nothing.

The outputs, each also a label of its own, are `NAME/protocol.h`, `.c`, `NAME/protocol_bus.h` and `.c` for C,
`NAME/protocol.go`, or `NAME/protocol.rho`. They hold `schemas`, which share one namespace, and the files of that
namespace that those include and `deps` do not hold. Rho needs no `deps`, as its module holds other namespaces too.
""",
    implementation = _rho_generate_impl,
    attrs = SCHEMAS_ATTRS | C_ATTRS | GO_ATTRS | {
        "deps": attr.label_list(
            doc = "For C and Go: the `rho_c_library` or `rho_go_library` targets for included files of other namespaces.",
            aspects = [libraries_aspect],
        ),
        "target": attr.string(doc = "`c`, `go` or `rho`.", mandatory = True, values = FILES.keys()),
    },
    outputs = lambda target: {name: "%{name}/" + name for name in FILES.get(target, [])},
    toolchains = [TOOLCHAIN_TYPE],
)
