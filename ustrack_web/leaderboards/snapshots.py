"""Freezing a leaderboard, and who may see how much of it afterwards."""

from contextlib import suppress
from typing import TypedDict

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet

from trackers.errors import InputError
from trackers.report.blocks import Block
from trackers.report.board import Board
from trackers.report.selection import Filters, TooFine, aggregated
from trackers.report.views import all_views
from ustrack_web.accounts.models import User
from ustrack_web.leaderboards.boards import Records
from ustrack_web.leaderboards.models import Snapshot
from ustrack_web.runs.models import Benchmark
from ustrack_web.studies.access import visible_studies
from ustrack_web.studies.models import Study

FORMAT = 1


class Content(TypedDict):
    """`left_out` names the trackers that were entered but could not be ranked."""

    format: int
    scope: str
    simulated: bool
    aggregates_only: bool
    left_out: list[str]
    views: dict[str, list[Block]]


def freeze(user: User, benchmark: Benchmark, title: str, filters: Filters) -> Snapshot:
    records = Records(benchmark)
    try:
        seen = records.select(filters, user.sees_hidden)
    except TooFine as error:
        raise PermissionDenied(str(error)) from None
    if seen.withheld:
        raise InputError(seen.withheld)
    whole = records.board(records.select(seen.filters, sees_hidden=True))
    if not whole.ranked:
        raise InputError("No tracker is ranked on these targets yet, so there is nothing to freeze.")
    aggregates = None
    # Filters that a researcher may not use on hidden patients must not reach one by way of a snapshot.
    with suppress(TooFine):
        public = records.select(seen.filters, sees_hidden=False)
        public = public if public.aggregates_only else aggregated(public)
        aggregates = None if public.withheld else _content(records.board(public))
    details = _content(whole)
    with transaction.atomic():
        snapshot = Snapshot.objects.create(
            title=title or benchmark.name,
            benchmark=benchmark,
            aggregates=aggregates,
            details=details,
            publishable=aggregates is not None,
            created_by=user,
        )
        snapshot.studies.set(benchmark.studies.all())
        # If one was deleted meanwhile, this fails, rather than keep what was to be erased.
        snapshot.patients.set(list(whole.patients))
    return snapshot


def _content(board: Board) -> Content:
    return Content(
        format=FORMAT,
        scope=board.selection.describe(),
        simulated=board.simulated,
        aggregates_only=board.selection.aggregates_only,
        left_out=[contender.name for contender in [*board.incomplete, *board.trained]],
        views=all_views(board),
    )


def visible_snapshots(user: User) -> QuerySet[Snapshot]:
    """As with its benchmark, it takes membership of all its studies."""
    snapshots = Snapshot.objects.defer("aggregates", "details").select_related("created_by")
    return snapshots.exclude(studies__in=Study.objects.exclude(pk__in=visible_studies(user)))


def content_for(member: User | None, snapshot: Snapshot) -> Content | None:
    """For a member of its studies or, given None, for the public."""
    # Asked now, since a patient may have been hidden after the snapshot was made.
    sees_patients = member and (member.sees_hidden or not snapshot.patients.filter(hidden=True).exists())
    content: Content | None = (snapshot.details if sees_patients else None) or snapshot.aggregates
    return content
