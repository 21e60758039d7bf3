"""rho_update."""

load(":macros.bzl", "helper_attrs")
load(":source_tree.bzl", "UpdateInfo", "generator_script")
load(":toolchain.bzl", "TOOLCHAIN_TYPE", "generator_args")

visibility("//rho/...")

def _impl(ctx):
    if ctx.label.repo_name:
        fail("{} writes to the source tree, so run it in its own repository.".format(ctx.label))
    updates = [target[UpdateInfo] for target in ctx.attr.updates]
    args = generator_args(ctx, "update-all", ctx.label)
    args.add_all([update.params.short_path for update in updates], before_each = "--generated")
    return generator_script(ctx, args, depset(transitive = [update.files for update in updates]))

_rho_update = rule(
    implementation = _impl,
    attrs = {"updates": attr.label_list(providers = [UpdateInfo])},
    toolchains = [TOOLCHAIN_TYPE],
    executable = True,
)

def rho_update(name, targets = [], **kwargs):
    """`bazel run` on this writes many copies and baselines at once. Gazelle keeps one at the root that lists them all.

    If any baseline has a break it writes nothing, unless run with `-- --accept-break`. A schema that has moved is held to
    its old baseline. It also deletes the files that Gazelle has marked as stale, and those marks.

    Args:
      name: The target's name.
      targets: The `rho_checked_in` and `rho_breaking_test` targets. Not configurable.
      **kwargs: Common attributes. It is always `testonly`, and tagged `manual`.
    """
    if type(targets) == "select":
        fail("rho_update {}: `targets` cannot be a select, as the source tree is the same in every configuration.".format(name))
    if "updates" in kwargs:
        fail("rho_update {}: it sets `updates` itself. List the tests in `targets`.".format(name))
    tests = [native.package_relative_label(target) for target in targets or []]
    _rho_update(
        name = name,
        updates = [test.same_package_label(test.name + ".update") for test in tests],
        **(kwargs | {"tags": helper_attrs(kwargs)["tags"], "testonly": True})
    )
