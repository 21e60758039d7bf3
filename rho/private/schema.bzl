"""rho_schema."""

load("@bazel_skylib//lib:paths.bzl", "paths")
load(":toolchain.bzl", "TOOLCHAIN_TYPE", "display", "generator_args", "run_generator")

visibility("//rho/...")

RhoSchemaInfo = provider(
    doc = "What a `rho_schema` provides. [Rules of your own](bazel.md#rules-of-your-own) lists its fields.",
    fields = {
        "descriptor": "File: the JSON descriptor of `transitive_srcs`, written only if something reads it.",
        "include_dirs": "depset of string: the folders, from the execution root, in which to look for includes.",
        "srcs": "list of File: this schema's own .rho files.",
        "transitive_srcs": "depset of File: `srcs`, and those of all that it depends on.",
        "_checked": "File: written once the schema has passed its check.",
        "_label": "string: this schema's label, for messages.",
        "_targets": "depset of struct(label, srcs, deps, prefix): this schema and all that it depends on.",
    },
)

def source_name(file):
    """Returns the name by which the generator knows a source, the same whether or not it is generated."""
    path = file.short_path
    return "external/" + path[3:] if path.startswith("../") else path

def _root(file, prefix):
    """Returns the name of the folder from which includes of a source are written."""
    repository = "external/" + file.owner.repo_name if file.owner.repo_name else ""
    return paths.normalize(paths.join(repository, prefix))

def _stripped_prefix(ctx):
    """Returns `strip_import_prefix` as a path from the repository's root."""
    written = ctx.attr.strip_import_prefix
    if ".." in written.split("/"):
        fail('{}: `strip_import_prefix` cannot hold "..". Write it from the root of the repository, with a leading "/".'.format(display(ctx.label)))
    prefix = paths.normalize(written.lstrip("/") if written.startswith("/") else paths.join(ctx.label.package, written))
    for file in ctx.files.srcs:
        if prefix != "." and not source_name(file).startswith(_root(file, prefix) + "/"):
            fail('{}: {} is not under its `strip_import_prefix`, /{}. Without a leading "/", the prefix starts at the package.'.format(
                display(ctx.label),
                source_name(file),
                prefix,
            ))
    return prefix

def _describe(target, locate):
    return json.encode({
        "deps": target.deps,
        "label": target.label,
        "srcs": [
            {"name": source_name(file), "path": locate(file), "root": _root(file, target.prefix)}
            for file in target.srcs
        ],
    })

def _describe_for_action(target):
    return _describe(target, lambda file: file.path)

def _describe_for_runfiles(target):
    return _describe(target, lambda file: file.short_path)

def add_schemas(args, schemas, in_runfiles = False):
    """Tells the generator which schemas to work on, and about all that they depend on.

    Args:
      args: the generator's command line.
      schemas: a list of RhoSchemaInfo.
      in_runfiles: whether the generator will run in a runfiles tree rather than an action.

    Returns:
      A depset of the files that it will read.
    """
    args.add_all([schema._label for schema in schemas], before_each = "--own")
    args.add_all(
        depset(transitive = [schema._targets for schema in schemas]),
        before_each = "--schema",
        map_each = _describe_for_runfiles if in_runfiles else _describe_for_action,
    )
    return depset(transitive = [schema.transitive_srcs for schema in schemas])

SCHEMAS_ATTRS = {
    "schemas": attr.label_list(doc = "The `rho_schema` targets.", mandatory = True, allow_empty = False, providers = [RhoSchemaInfo]),
}

def _include_dirs(target):
    """Returns the folders that let a tool which reads the disk find what the generator finds by name."""
    dirs = [paths.normalize(paths.join(file.root.path, file.owner.workspace_root, target.prefix)) for file in target.srcs]

    # A generated file and a written one of the same folder are not beside each other on disk.
    for file in target.srcs:
        if not file.is_source:
            dirs += [_root(file, target.prefix), file.dirname, paths.dirname(source_name(file)) or "."]
    return dirs

def _run(ctx, info, command, output, **kwargs):
    args = generator_args(ctx, command, ctx.label).add("--out", output)
    run_generator(ctx, args, inputs = add_schemas(args, [info]), outputs = [output], **kwargs)

def _rho_schema_impl(ctx):
    if not ctx.files.srcs:
        fail("{}: `srcs` holds no .rho file. Add one, or remove the target.".format(display(ctx.label)))
    deps = [dep[RhoSchemaInfo] for dep in ctx.attr.deps]
    target = struct(
        label = display(ctx.label),
        srcs = tuple(ctx.files.srcs),
        deps = tuple([dep._label for dep in deps]),
        prefix = _stripped_prefix(ctx),
    )
    info = RhoSchemaInfo(
        descriptor = ctx.actions.declare_file(ctx.label.name + ".descriptor.json"),
        include_dirs = depset(_include_dirs(target), transitive = [dep.include_dirs for dep in deps], order = "preorder"),
        srcs = ctx.files.srcs,
        transitive_srcs = depset(ctx.files.srcs, transitive = [dep.transitive_srcs for dep in deps]),
        _checked = ctx.actions.declare_file(ctx.label.name + ".checked"),
        _label = target.label,
        _targets = depset([target], transitive = [dep._targets for dep in deps]),
    )
    _run(ctx, info, "check", info._checked, mnemonic = "RhoCheck", progress_message = "Checking schema %{label}")
    _run(ctx, info, "describe", info.descriptor, mnemonic = "RhoDescribe", progress_message = "Describing schema %{label}")
    return [
        info,
        DefaultInfo(files = depset(info.srcs), runfiles = ctx.runfiles(transitive_files = info.transitive_srcs)),
        # Bazel builds `_validation` with this target, and with any that depends on it.
        OutputGroupInfo(
            descriptor = depset([info.descriptor]),
            transitive_srcs = info.transitive_srcs,
            _validation = depset([info._checked]),
        ),
    ]

rho_schema = rule(
    doc = """A set of .rho files. Building it, or anything that depends on it, reports their mistakes and warnings.

Its files are its `srcs`, as a `genrule` sees them. In `data`, it also brings all that they include, for programs that load
schemas at run time. Its output groups are `transitive_srcs`, those same files, and `descriptor`, which is `NAME.descriptor.json`.
""",
    implementation = _rho_schema_impl,
    attrs = {
        "deps": attr.label_list(
            doc = """The schemas that hold what `srcs` include directly. An include is looked up beside its file,
then from the roots of the repositories of `srcs` and `deps`, or from their `strip_import_prefix`.""",
            providers = [RhoSchemaInfo],
        ),
        "srcs": attr.label_list(
            doc = "The .rho files, which may be generated or in another repository.",
            mandatory = True,
            allow_files = [".rho"],
        ),
        "strip_import_prefix": attr.string(
            doc = """The folder from which includes of `srcs` are written, as for `proto_library`: from the repository's root
if it starts with `/`, and otherwise from this package. It must hold all of `srcs`.""",
            default = "/",
        ),
    },
    provides = [RhoSchemaInfo],
    toolchains = [TOOLCHAIN_TYPE],
)
