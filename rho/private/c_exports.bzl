"""Under `layering_check`, C may include only the headers of direct dependencies. This makes further ones direct."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")

visibility("//rho/...")

def export_headers(libraries):
    """Returns a CcInfo whose dependents may include the headers of these targets. It links nothing."""
    return cc_common.merge_cc_infos(
        direct_cc_infos = [CcInfo(compilation_context = library[CcInfo].compilation_context) for library in libraries],
    )

_EventHeaderInfo = provider(
    doc = "Where the bus gets its interface.",
    fields = {"holders": "depset of CcInfo-providing Target: the dependencies that list event.h."},
)

def _lists_event_header(target):
    context = target[CcInfo].compilation_context
    return any([header.basename == "event.h" for header in context.direct_public_headers + context.direct_textual_headers])

def _event_header_aspect_impl(_target, ctx):
    deps = getattr(ctx.rule.attr, "deps", [])
    deps = [dep for dep in deps if CcInfo in dep] if type(deps) == "list" else []
    return [_EventHeaderInfo(holders = depset(
        [dep for dep in deps if _lists_event_header(dep)],
        transitive = [dep[_EventHeaderInfo].holders for dep in deps if _EventHeaderInfo in dep],
    ))]

_event_header_aspect = aspect(implementation = _event_header_aspect_impl, attr_aspects = ["deps"])

def _event_bus_exports_impl(ctx):
    bus = ctx.attr.bus
    holders = bus[_EventHeaderInfo].holders.to_list() if _EventHeaderInfo in bus else []
    return [
        cc_common.merge_cc_infos(direct_cc_infos = [bus[CcInfo], export_headers(holders)]),
        DefaultInfo(runfiles = bus[DefaultInfo].default_runfiles),
    ]

event_bus_exports = rule(
    doc = "The chosen bus, with its event.h, which may belong to one of its dependencies.",
    implementation = _event_bus_exports_impl,
    attrs = {"bus": attr.label(mandatory = True, providers = [CcInfo], aspects = [_event_header_aspect])},
    provides = [CcInfo],
)
