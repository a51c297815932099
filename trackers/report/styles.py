"""The colour and dash of each tracker's line, the same in every figure and over every frame."""

import zlib

FLOOR = "static"
# Dark enough for a white page. None is yellow, which is the reference's colour on frames.
BUNDLED = {
    "sono": ("#0072b2", "solid"),
    "ncc": ("#d55e00", "dash"),
    "eco": ("#009e73", "dashdot"),
    "eco-hc": ("#6a9a00", "longdash"),
    "ccot": ("#c2185b", "solid"),
    "hcft": ("#7b5cd6", "dash"),
    "hdt": ("#b86e0b", "solid"),
    "mcpf": ("#00a3c4", "longdash"),
    "crest": ("#8d5a3b", "dashdot"),
    "cnt": ("#e377c2", "longdashdot"),
    "pf-ambp": ("#4d6b7a", "dash"),
    "siamfc": ("#e53935", "longdash"),
    "cfnet-1": ("#3f51b5", "dashdot"),
    "cfnet-5": ("#ef8a00", "longdashdot"),
    "seq-cfnet-1": ("#00796b", "dash"),
    "seq-cfnet-5": ("#9c27b0", "longdashdot"),
    "dcfnet": ("#2e7d32", "solid"),
    "mdnet": ("#f06292", "dashdot"),
    "sanet": ("#5a9bf0", "longdashdot"),
    "dlt": ("#8b1a1a", "longdash"),
    FLOOR: ("#808080", "dot"),
}
OTHER_COLOURS = (
    *("#d81b60", "#558b2f", "#a1673f", "#00838f", "#ab47bc", "#e64a19"),
    *("#5c6bc0", "#c76a00", "#1e88e5", "#43a047", "#6d4c9f"),
)
# The lengths of line and gap, for drawing outside Plotly.
DASHES = {
    "solid": [],
    "dash": [6, 5],
    "dashdot": [7, 3, 2, 3],
    "longdash": [12, 6],
    "longdashdot": [12, 4, 2, 4],
    "dot": [2, 3],
}
OTHER_DASHES = [dash for dash in DASHES if dash != "dot"]
REFERENCE_COLOUR = "#ffe94d"


def line_style(tracker: str) -> dict[str, str]:
    # Unlike hash(), a checksum is the same in every process.
    place = zlib.crc32(tracker.encode(errors="replace"))
    other = OTHER_COLOURS[place % len(OTHER_COLOURS)], OTHER_DASHES[place % len(OTHER_DASHES)]
    color, dash = BUNDLED.get(tracker, other)
    return {"color": color, "dash": dash}


def colour_on_frames(tracker: str) -> str:
    """The same hue, lightened to show on a dark picture."""
    channels = bytes.fromhex(line_style(tracker)["color"][1:])
    return "#" + bytes(round(50 + 205 * channel / max(channels)) for channel in channels).hex()
