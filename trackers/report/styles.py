"""The colour and dash of each tracker's line, the same in every figure."""

import zlib

# Dark enough for a white page, light enough for a dark one.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b8860b", "#7b5cd6", "#3aa5dc")
DASHES = ("solid", "dash", "dashdot", "longdash", "longdashdot")
FLOOR = "static"
# Listed so that no two of them look alike.
BUNDLED = (
    *("sono", "ncc", "eco", "eco-hc", "ccot", "hcft", "hdt", "mcpf", "crest", "cnt", "pf-ambp", "siamfc"),
    *("cfnet-1", "cfnet-5", "seq-cfnet-1", "seq-cfnet-5", "dcfnet", "mdnet", "sanet", "dlt"),
)
OTHER_COLOURS = ("#c2185b", "#5d8a00", "#8d6e63", "#00838f", "#ab47bc", "#e53935", "#3f51b5", "#ef8a00")


def line_style(tracker: str) -> dict[str, str]:
    if tracker == FLOOR:
        return {"color": "#808080", "dash": "dot"}
    if tracker in BUNDLED:
        place = BUNDLED.index(tracker)
        return {"color": COLOURS[place % len(COLOURS)], "dash": DASHES[place % len(DASHES)]}
    # Unlike hash(), a checksum is the same in every process.
    place = zlib.crc32(tracker.encode())
    return {"color": OTHER_COLOURS[place % len(OTHER_COLOURS)], "dash": DASHES[place % len(DASHES)]}
