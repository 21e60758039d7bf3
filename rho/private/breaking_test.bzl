"""rho_breaking_test."""

load(":schema.bzl", "RhoSchemaInfo", "SCHEMAS_ATTRS", "add_schemas")
load(":source_tree.bzl", "SOURCE_TREE_ATTRS", "generator_script", "source_tree_args", "test_and_update")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

visibility("//rho/...")

def _impl(ctx):
    if not ctx.attr.path and not ctx.files.baselines:
        fail("{} has nothing to compare with. Give it a `baseline`, or some files in `baselines`.".format(ctx.label))
    args = source_tree_args(ctx)
    if ctx.attr.wire_only:
        args.add("--wire-only")
    if ctx.attr.adapt:
        args.add("--adapt")
    args.add_all([file.short_path for file in ctx.files.baselines], before_each = "--against")
    files = add_schemas(args, [schema[RhoSchemaInfo] for schema in ctx.attr.schemas], in_runfiles = True)
    return generator_script(ctx, args, depset(ctx.files.baselines, transitive = [files]))

_ATTRS = SOURCE_TREE_ATTRS | SCHEMAS_ATTRS | {
    "adapt": attr.bool(),
    "baselines": attr.label_list(allow_files = True),
    "wire_only": attr.bool(),
}

_rho_breaking_test = rule(implementation = _impl, attrs = _ATTRS, toolchains = [TOOLCHAIN_TYPE], test = True)
_rho_breaking_update = rule(implementation = _impl, attrs = _ATTRS, toolchains = [TOOLCHAIN_TYPE], executable = True)

def rho_breaking_test(name, schemas, baseline = None, wire_only = False, adapt = False, baselines = [], **kwargs):
    """Fails on a change that breaks the wire without a new version.

    `bazel run NAME.update` writes the baseline. It refuses a break, unless run with `-- --accept-break`.

    Args:
      name: The test's name.
      schemas: The `rho_schema` targets to guard, with all that they depend on. They may be of several namespaces.
      baseline: The file in this package that records them, such as `wire.json`. Commit it.
      wire_only: Whether to pass a change that keeps the bytes and their meaning, such as a rename.
      adapt: Whether to pass all that a channel's host can translate for a node of each baseline.
      baselines: Descriptors that are checked too and never written, one for each firmware in service. With these, `baseline` may be left out.
      **kwargs: Common attributes of tests.
    """
    test_and_update(
        name = name,
        test_rule = _rho_breaking_test,
        update_rule = _rho_breaking_update,
        subject = "baseline",
        path = baseline.removeprefix(":") if type(baseline) == "string" else baseline,
        files = [] if baseline == None else ["."],
        attrs = {"adapt": adapt, "baselines": baselines, "schemas": schemas, "wire_only": wire_only},
        common = kwargs,
    )
