"""Reads trials, one JSON object a line, and prints each in which rho_link does not do as package shape did."""

import base64
import json
import sys

from rho_link import LayoutError
from rho_link.layout.verdicts import NodeLayouts, Use


def decoded(text):
    return base64.b64decode(text or "")


def disagreement(trial):
    layouts = NodeLayouts.parsed(decoded(trial["Node"]), trial["Adapt"])
    if layouts.refusal:
        return layouts.refusal
    try:
        verdict = layouts.verdict((decoded(trial["Program"]), trial["Message"]), Use[trial["Use"]])
    except LayoutError as error:
        return None if trial["Refusal"] else f"only Python refuses it: {error}"
    if trial["Refusal"]:
        return "only Go refuses it: " + trial["Refusal"]
    for value in trial["Values"] or ():
        payload = decoded(value["In"])
        if value["Leg"] == "message" and trial["Use"] in ("SERVE", "STREAM") and not verdict.accepts(payload):
            got = "skipped"
        else:
            try:
                got = getattr(verdict, value["Leg"])(payload).hex()
            except LayoutError as error:
                got = f"fails at {error.path}"
        if got != value["Out"]:
            return f"its {value['Leg']} {payload.hex()} gives {got}, and in Go {value['Out']}"
    return None


count = 0
for trial in map(json.loads, sys.stdin):
    count += 1
    if found := disagreement(trial):
        print(trial["Label"], trial["Message"], trial["Use"], "adapt" * trial["Adapt"], found)
print(count, "trials")
