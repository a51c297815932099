"""`ustrack web`: the pages and the API, without workers."""

import argparse
import gc
import tempfile
from urllib.request import ProxyHandler, build_opener

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from ustrack_web.commands.spooling import explain_full_disk
from ustrack_web.commands.supervisor import exit_with_supervisor
from ustrack_web.home import SCRATCH

LOOPBACK = "127.0.0.1"
LARGEST_REQUEST = 4 * 2**30 + 2**20


def port_number(text: str) -> int:
    if not 0 < int(text) < 2**16:
        raise argparse.ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def add_port(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=port_number, default=8000, help="the site's port (default: 8000)")


def answers(url: str) -> bool:
    try:
        build_opener(ProxyHandler({})).open(url, timeout=5).close()
    except OSError:
        return False
    return True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_port(parser)
    parser.add_argument("--host", default=LOOPBACK, help=f"the address to listen on (default: {LOOPBACK})")


def run(arguments: argparse.Namespace) -> int:
    exit_with_supervisor()
    # waitress spools uploads to a temporary file, which belongs with the rest of the patients' data.
    tempfile.tempdir = str(SCRATCH)
    application = get_wsgi_application()
    # Importing every view now keeps the wait from the first visitor.
    get_resolver().check()
    # Otherwise every full collection walks all that was imported, and some request waits for it.
    gc.freeze()
    explain_full_disk()
    waitress.serve(
        application,
        host=arguments.host,
        port=arguments.port,
        # Behind an HTTPS proxy every request is secure, and no forwarded header needs to be trusted.
        url_scheme="https" if settings.HTTPS else "http",
        threads=8,
        connection_limit=500,
        max_request_body_size=LARGEST_REQUEST,
    )
    return 0
