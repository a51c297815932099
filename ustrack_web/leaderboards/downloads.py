"""Tables as files."""

from collections.abc import Iterable

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from trackers.report.blocks import Block
from trackers.report.exports import FORMATS, file_name


def table_response(
    blocks: Iterable[Block], table: str, extension: str, scope: str, simulated: bool
) -> HttpResponse:
    for block in blocks if extension in FORMATS else ():
        if block["kind"] == "table" and block["id"] == table and block["rows"]:
            form = FORMATS[extension]
            name = content_disposition_header(True, file_name(block["id"], extension, simulated))
            return HttpResponse(
                form.write(block, scope),
                f"{form.media_type}; charset=utf-8",
                headers={"Content-Disposition": name},
            )
    raise Http404(f"There is no such table here. Tables end in {', '.join(FORMATS)}.")
