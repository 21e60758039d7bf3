"""Makes a toolchain of each host's tools in a release. Bazel downloads only those that it uses."""

load(":release.bzl", "CHECKSUMS", "URL", "VERSION")

visibility("//rho/...")

_DOWNLOAD_FAILED = """rules_rho cannot use {url}
It could not be fetched, or its SHA-256 is not {sha256}. Do one of these:
  take the release's files from a folder that has true copies: --repo_env=RHO_RELEASE_URL=https://... or file:///...
  build the tools, for which Bazel fetches Go: --@rules_rho//rho:build_from_source"""

_TOOLS = """load("@rules_rho//rho:defs.bzl", "rho_toolchain")

rho_toolchain(
    name = "tools",
    generator = glob(["bin/generator*"])[0],
    tools = glob(["bin/*"], exclude = ["bin/README.md"]),
    visibility = ["//visibility:public"],
)
"""

_TOOLCHAIN = """toolchain(
    name = "{os}_{arch}",
    exec_compatible_with = ["@rules_go//go/toolchain:{os}", "@rules_go//go/toolchain:{arch}"],
    target_settings = ["@rules_rho//rho/private:prebuilt_allowed"],
    toolchain = "@rho_tools_{os}_{arch}//:tools",
    toolchain_type = "@rules_rho//rho:toolchain_type",
)
"""

def _host_tools_impl(ctx):
    folder = ctx.getenv("RHO_RELEASE_URL") or URL
    url = "{}/rho-tools-v{}-{}.tar.gz".format(folder.rstrip("/"), VERSION, ctx.attr.host)
    sha256 = CHECKSUMS[ctx.attr.host]
    if not ctx.download_and_extract(url, "bin", sha256 = sha256, allow_fail = True).success:
        fail(_DOWNLOAD_FAILED.format(url = url, sha256 = sha256))
    ctx.file("BUILD.bazel", _TOOLS)

_host_tools = repository_rule(implementation = _host_tools_impl, attrs = {"host": attr.string()})

def _toolchains_impl(ctx):
    hosts = [host.split("-") for host in CHECKSUMS]
    ctx.file("BUILD.bazel", "\n".join([_TOOLCHAIN.format(os = os, arch = arch) for os, arch in hosts]))

_toolchains = repository_rule(implementation = _toolchains_impl)

def _prebuilt_impl(ctx):
    for host in CHECKSUMS:
        _host_tools(name = "rho_tools_" + host.replace("-", "_"), host = host)
    _toolchains(name = "rho_prebuilt_toolchains")
    return ctx.extension_metadata(reproducible = True)

prebuilt = module_extension(implementation = _prebuilt_impl)
