"""Views as HTML: a part of the site's page, or one file that needs nothing else."""

from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from trackers.report.blocks import Block, Column, Row, Table, best_texts, cell_text
from trackers.report.board import Board
from trackers.report.exports import FORMATS, file_name
from trackers.report.styles import DASHES
from trackers.report.views import VIEWS

STATIC = Path(__file__).with_name("static")
SCRIPTS = ("tables.js", "figures.js", "comparer.js")

_templates = Environment(
    loader=PackageLoader("trackers.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals |= {"best_texts": best_texts, "cell_text": cell_text, "file_name": file_name}
_templates.globals |= {"FORMATS": FORMATS, "DASHES": DASHES, "VIEWS": VIEWS}


@dataclass(frozen=True)
class Links:
    """Where a page's links lead. `worst` ends in a query string, to which more is added."""

    download: Callable[[Table, str], str]
    entry: Callable[[int], str] | None = None
    worst: str = ""

    def to_worst(self, column: Column, row: Row) -> str:
        if not self.worst or "worst" not in column or row.get(column["key"]) is None:
            return ""
        query = column["worst"] | {key: row[key] for key in ("entry", "target") if key in row}
        return f"{self.worst}&{urlencode(query)}"


def render_blocks(blocks: Sequence[Block], links: Links, simulated: bool) -> str:
    return _templates.get_template("blocks.html").render(blocks=blocks, links=links, simulated=simulated)


def render_report(
    title: str, board: Board, views: Mapping[str, Sequence[Block]], strips: Mapping[str, bytes]
) -> str:
    """`strips` are PNG files by their sequence's name."""
    scope = board.selection.describe()

    def download(table: Table, suffix: str) -> str:
        return _data_url(
            FORMATS[suffix].media_type, FORMATS[suffix].write(table, scope).encode(errors="replace")
        )

    return _templates.get_template("report.html").render(
        title=title,
        scope=scope,
        board=board,
        views={
            key: render_blocks(found, Links(download), board.simulated)
            for key, found in views.items()
            if found
        },
        strips={name: _data_url("image/png", png) for name, png in strips.items()},
        styles=[(STATIC / name).read_text(encoding="utf-8") for name in ("page.css", "report.css")],
        scripts=[(STATIC / name).read_text(encoding="utf-8") for name in SCRIPTS],
        plotly=(files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8"),
    )


def _data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"
