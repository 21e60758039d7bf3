"""rho_generate, and the action that the libraries share with it."""

load("@bazel_skylib//lib:paths.bzl", "paths")
load(":back_ends.bzl", "BACK_ENDS")
load(":libraries.bzl", "GeneratedInfo", "libraries_aspect", "merge_deps")
load(":schema.bzl", "RhoSchemaInfo", "SCHEMAS_ATTRS", "add_schemas")
load(":toolchain.bzl", "TOOLCHAIN_TYPE", "display", "generator_args", "run_generator")

visibility("//rho/...")

def reference_path(label, target):
    """Returns the path by which generated code, in any repository, refers to a library's; or "" if it has none."""
    file = BACK_ENDS[target].reference
    return paths.join(label.package, label.name, file) if file else ""

def generate(ctx, label, target, outputs, reference, bare = False):
    """Runs the generator on `ctx.attr.schemas`, given the libraries in `ctx.attr.deps`.

    Args:
      ctx: the context of a rule that also has the attributes for `target`.
      label: the label that the user wrote.
      target: a key of BACK_ENDS.
      outputs: Files with some of those names.
      reference: the header or import path by which other generated code refers to this.
      bare: whether to generate also the included files that `deps` do not hold.

    Returns:
      A GeneratedInfo.
    """
    schemas = [schema[RhoSchemaInfo] for schema in ctx.attr.schemas]
    dependencies = merge_deps(ctx.attr.deps)
    library = {"label": display(label), "reference": reference, "schemas": [schema._label for schema in schemas], "target": target}
    library["options"] = {name: getattr(ctx.attr, name) for name in BACK_ENDS[target].attrs}
    if bare:
        library["bare"] = True

    args = generator_args(ctx, "generate", label).add("--library", json.encode(library))
    args.add_all(dependencies.libraries, before_each = "--dep")
    args.add_all(outputs, before_each = "--out")
    run_generator(
        ctx,
        args,
        # Waiting for the check shows a schema's mistakes and warnings once, however many libraries it has.
        inputs = depset([schema._checked for schema in schemas], transitive = [add_schemas(args, schemas)]),
        outputs = outputs,
        mnemonic = "RhoGenerate",
        progress_message = "Generating {} for {}".format(target.capitalize(), display(label)),
    )
    return GeneratedInfo(dependencies = dependencies, files = outputs, library = json.encode(library))

def _rho_generate_impl(ctx):
    target = ctx.attr.target
    outputs = [getattr(ctx.outputs, name) for name in BACK_ENDS[target].files]
    reference = reference_path(ctx.label, target)
    return [DefaultInfo(files = depset(outputs)), generate(ctx, ctx.label, target, outputs, reference, bare = True)]

_OPTIONS = {name: option for back_end in BACK_ENDS.values() for name, option in back_end.attrs.items()}

rho_generate = rule(
    doc = """Generates the files for one target language, and compiles nothing.

The outputs, each also a label of its own, are `NAME/protocol.h`, `.c`, `NAME/protocol_bus.h` and `.c` for C,
or `NAME/protocol.go`, `.md`, `.py`, `.rho`, `.ts` or `.lua`. They hold `schemas`, which share one namespace, and the files of that
namespace that those include and `deps` do not hold. Rho, Markdown and Wireshark need no `deps`, as their one file holds other namespaces too.
""",
    implementation = _rho_generate_impl,
    attrs = SCHEMAS_ATTRS | _OPTIONS | {
        "deps": attr.label_list(
            doc = "The libraries or `rho_generate` targets of the same language for included files of other namespaces.",
            aspects = [libraries_aspect],
        ),
        "target": attr.string(doc = "`c`, `go`, `markdown`, `python`, `rho`, `ts` or `wireshark`.", mandatory = True, values = BACK_ENDS.keys()),
    },
    outputs = lambda target: {name: "%{name}/" + name for name in (BACK_ENDS[target].files if target in BACK_ENDS else [])},
    toolchains = [TOOLCHAIN_TYPE],
)
