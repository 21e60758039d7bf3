"""A test of files in the source tree, with a NAME.update that writes them."""

load("@bazel_skylib//lib:paths.bzl", "paths")
load("@bazel_skylib//lib:shell.bzl", "shell")
load(":macros.bzl", "helper_attrs")
load(":toolchain.bzl", "TOOLCHAIN_TYPE", "generator_args")

visibility("//rho/...")

UpdateInfo = provider(
    doc = "What `rho_update` needs to do the work of a NAME.update.",
    fields = {
        "files": "depset of File: `params`, and all that it names.",
        "params": "File: the generator's command line.",
    },
)

SOURCE_TREE_ATTRS = {
    "command": attr.string(),
    "existing": attr.label_list(allow_files = True),
    "path": attr.string(),
    "test_name": attr.string(),
}

def source_tree_args(ctx):
    """Starts the generator's command line for a rule with SOURCE_TREE_ATTRS.

    Args:
      ctx: the rule's context.

    Returns:
      An Args.
    """
    repository = "../" + ctx.label.repo_name if ctx.label.repo_name else ""
    if repository and ctx.label.name != ctx.attr.test_name:
        fail("{} writes to the source tree, so run it in its own repository.".format(ctx.label))
    args = generator_args(ctx, ctx.attr.command, ctx.label.same_package_label(ctx.attr.test_name))
    return args.add("--path", paths.join(repository, ctx.label.package, ctx.attr.path)) if ctx.attr.path else args

def generator_script(ctx, args, files):
    """Returns the providers of an executable that runs the generator in its runfiles.

    Args:
      ctx: the rule's context.
      args: the command line.
      files: a depset of what the command reads, besides `existing`.

    Returns:
      A list of providers.
    """
    generator = ctx.toolchains[TOOLCHAIN_TYPE].generator
    params = ctx.actions.declare_file(ctx.label.name + ".params")
    ctx.actions.write(params, args)
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(
        script,
        "#!/bin/sh\nexec {} {} \"$@\"\n".format(shell.quote(generator.short_path), shell.quote("@" + params.short_path)),
        is_executable = True,
    )
    files = depset([params], transitive = [files])
    return [
        DefaultInfo(executable = script, runfiles = ctx.runfiles([generator] + getattr(ctx.files, "existing", []), transitive_files = files)),
        UpdateInfo(files = files, params = params),
    ]

def _own_path(name, subject, path):
    if type(path) != "string":
        fail("{}: the path of the {} must be a plain string, as the source tree is the same in every configuration.".format(name, subject))
    path = paths.normalize(path)
    others = [] if path == "." else native.subpackages(include = ["**"], allow_empty = True)
    if path.startswith(("/", "@", "../")) or path == ".." or any([paths.starts_with(path, package) for package in others]):
        fail("{}: {} is outside this package. Declare the rule in the package that holds it.".format(name, path))
    return path

def test_and_update(name, test_rule, update_rule, subject, path, files, attrs, common):
    """Declares both targets.

    Args:
      name: the test's name.
      test_rule: a test rule with SOURCE_TREE_ATTRS.
      update_rule: the same as an executable rule.
      subject: what the generator's two commands are named after.
      path: a file or folder of this package, which need not exist.
      files: names within `path`, or "." for itself, that the test reads if they exist. With none, there is no `path`.
      attrs: the other attributes of both rules.
      common: the user's common attributes, for the test.
    """
    common = {key: value for key, value in common.items() if value != None}
    for key in SOURCE_TREE_ATTRS:
        if key in common:
            fail("{}: the macro sets `{}` itself, so leave it out.".format(name, key))
    if files:
        path = _own_path(name, subject, path)
    update_rule(
        name = name + ".update",
        test_name = name,
        command = "update-" + subject,
        path = path,
        # A rho_update anywhere in the repository may depend on it.
        **(attrs | helper_attrs(common) | {"visibility": ["//:__subpackages__"]})
    )
    test_rule(
        name = name,
        test_name = name,
        command = "test-" + subject,
        path = path,
        existing = native.glob([paths.normalize(paths.join(path, file)) for file in files], allow_empty = True),
        **({"size": "small"} | attrs | common)
    )
