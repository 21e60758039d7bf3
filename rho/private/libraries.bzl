"""How a target learns which generated code its dependencies hold."""

visibility("//rho/...")

GeneratedInfo = provider(
    doc = "Provided by a target that runs the generator.",
    fields = {
        "dependencies": "LibrariesInfo: what the target's own `deps` hold.",
        "files": "list of File: the generated files.",
        "library": "string: JSON that tells the generator what these files hold, and how to refer to them.",
    },
)

LibrariesInfo = provider(
    doc = "The generated code in a target and in all that it depends on.",
    fields = {
        "files": "list of File: the generated files that the target itself compiles.",
        "holders": "depset of Target: the libraries among its dependencies that compile generated code.",
        "libraries": "depset of string: each GeneratedInfo.library.",
    },
)

def merge_deps(deps):
    """Returns the LibrariesInfo of a target that has these `deps`, and no code of its own."""
    deps = [dep for dep in deps if LibrariesInfo in dep]
    return LibrariesInfo(
        files = [],
        holders = depset(
            [dep for dep in deps if dep[LibrariesInfo].files],
            transitive = [dep[LibrariesInfo].holders for dep in deps],
        ),
        libraries = depset(transitive = [dep[LibrariesInfo].libraries for dep in deps]),
    )

def _targets(ctx, attribute):
    value = getattr(ctx.rule.attr, attribute, [])
    return value if type(value) == "list" else []

def _with_own(generated):
    return LibrariesInfo(
        files = generated.files,
        holders = generated.dependencies.holders,
        libraries = depset([generated.library], transitive = [generated.dependencies.libraries]),
    )

def _libraries_aspect_impl(target, ctx):
    if GeneratedInfo in target:
        return [_with_own(target[GeneratedInfo])]

    # An embedded library is part of its embedder, which takes its place among the Go dependencies.
    parts = [merge_deps(_targets(ctx, "deps"))]
    parts += [embedded[LibrariesInfo] for embedded in _targets(ctx, "embed") if LibrariesInfo in embedded]
    parts += [_with_own(src[GeneratedInfo]) for src in _targets(ctx, "srcs") if GeneratedInfo in src]
    return [LibrariesInfo(
        files = [file for part in parts for file in part.files],
        holders = depset(transitive = [part.holders for part in parts]),
        libraries = depset(transitive = [part.libraries for part in parts]),
    )]

libraries_aspect = aspect(
    doc = "Finds generated code through the `cc_library` and `go_library` targets that wrap it, ours or a user's.",
    implementation = _libraries_aspect_impl,
    attr_aspects = ["deps", "embed"],
    provides = [LibrariesInfo],
)
