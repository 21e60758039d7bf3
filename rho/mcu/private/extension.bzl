"""What the arm_gcc and riscv_gcc extensions share."""

load(":compilers.bzl", "COMPILERS")
load(":repositories.bzl", "gcc_repository", "toolchains_repository")

visibility("//rho/mcu/...")

ARCHIVE_ATTRS = {
    "sha256": attr.string(doc = "The archive's SHA-256, in hexadecimal.", mandatory = True),
    "urls": attr.string_list(doc = "Mirrors of the archive.", mandatory = True, allow_empty = False),
}

CORE_ATTRS = {
    "flags": attr.string_list(doc = "GCC's flags for the core. They go to every compile and link, and choose the libraries.", mandatory = True, allow_empty = False),
    "name": attr.string(doc = "The name of the platform and of its constraint: letters, digits and `_`.", mandatory = True),
}

def _own_cores(name, tags):
    cores = {}
    for tag in tags:
        if not tag.name.replace("_", "a").isalnum() or tag.name == "all":
            fail("{}.core: {} cannot be a core's name. Use letters, digits and _, and not \"all\".".format(name, repr(tag.name)))
        if tag.name in cores:
            fail("{}.core: two cores are called {}. Rename one.".format(name, tag.name))
        cores[tag.name] = tag
    return cores

def gcc_extension(module_ctx, name):
    """Declares the two repositories of an extension.

    Args:
      module_ctx: the extension's context.
      name: its key in COMPILERS.

    Returns:
      The extension's metadata.
    """
    source, own = {}, {}
    for module in module_ctx.modules:
        if not module.is_root:
            continue
        if len(module.tags.archive) + len(module.tags.installed) > 1:
            fail(name + " takes one `archive` or one `installed` tag; remove the others from MODULE.bazel")
        for tag in module.tags.archive:
            source = {"sha256": tag.sha256, "urls": tag.urls}
        for tag in module.tags.installed:
            source = {"gcc": tag.gcc}
        own = _own_cores(name, module.tags.core)

    # The prefix lets a user's core keep its name when a release adds one of that name.
    cores = {core: row.flags for core, row in COMPILERS[name].cores.items()}
    cores |= {"own." + core: tag.flags for core, tag in own.items()}

    # Resolving toolchains reads only the second, so the first is fetched when firmware is built.
    gcc_repository(name = name, compiler = name, cores = cores, **source)
    toolchains_repository(name = name + "_toolchains", compiler = name, own_cores = {core: tag.cpu for core, tag in own.items()})
    return module_ctx.extension_metadata(reproducible = True)
