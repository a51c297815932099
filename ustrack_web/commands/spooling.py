"""waitress writes a large request to disk before Django sees it, and hangs up without a word if it cannot."""

from contextlib import suppress

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error

from ustrack_web.jobs.disk import is_full
from ustrack_web.outages import NO_ROOM


class InsufficientStorage(Error):
    code = 507
    reason = "Insufficient Storage"


class SpoolingParser(HTTPRequestParser):
    def received(self, data: bytes) -> int:
        if self.error is None:
            try:
                return super().received(data)
            except OSError as error:
                if not is_full(error):
                    raise
                self.error = InsufficientStorage(NO_ROOM)
                with suppress(OSError):
                    self.close()
                self.body_rcv = None
        # The rest is read and dropped, because a browser listens only once it has sent everything.
        self.body_bytes_received += len(data)
        self.completed = self.chunked or self.body_bytes_received >= self.content_length
        return len(data)


def explain_full_disk() -> None:
    HTTPChannel.parser_class = SpoolingParser
