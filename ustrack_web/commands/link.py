"""`ustrack link`: the way in for a first administrator, or one who forgot their password."""

import argparse

from django.conf import settings

from trackers.errors import InputError
from ustrack_web.accounts.models import User
from ustrack_web.accounts.services import first_administrator, new_link
from ustrack_web.commands.migrate import migrate
from ustrack_web.commands.web import LOOPBACK, add_port
from ustrack_web.operations.audit import record_command
from ustrack_web.operations.models import Action


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("username", nargs="?", help="default: the first administrator")
    add_port(parser)


def run(arguments: argparse.Namespace) -> int:
    migrate()
    named = User.objects.filter(username=arguments.username, is_active=True).first()
    if arguments.username and not named:
        raise InputError(f"no open account is named {arguments.username}")
    address = settings.SITE_URL or f"http://{LOOPBACK}:{arguments.port}"
    user = named or first_administrator()
    record_command("link", Action.CHANGED, f"users/{user.pk}")
    print(address + new_link(user))
    return 0
