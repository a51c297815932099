"""A snapshot's permanent page. It is open to its studies' members and, once published, to anyone."""

from itertools import chain

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from trackers.report.pages import Links, render_blocks
from trackers.report.views import VIEWS
from ustrack_web.accounts.access import user_of
from ustrack_web.accounts.models import User
from ustrack_web.leaderboards.downloads import table_response
from ustrack_web.leaderboards.models import Snapshot
from ustrack_web.leaderboards.snapshots import Content, content_for, visible_snapshots
from ustrack_web.leaderboards.views import view_asked


def _open(request: HttpRequest, key: str) -> tuple[Snapshot | None, User | None, Content | None]:
    """The snapshot if this visitor may open it, the member that they are if any, and what they see of it."""
    if request.user.is_authenticated and (own := visible_snapshots(user_of(request)).filter(key=key).first()):
        return own, user_of(request), content_for(None if "public" in request.GET else user_of(request), own)
    published = Snapshot.objects.defer("details").filter(key=key, published=True).first()
    return published, None, content_for(None, published) if published else None


@login_not_required
def snapshot_page(request: HttpRequest, key: str) -> HttpResponse:
    snapshot, member, content = _open(request, key)
    if not snapshot and not request.user.is_authenticated:
        return redirect_to_login(request.get_full_path())
    if not snapshot:
        raise Http404
    view, query = view_asked(request), "?public=1" if "public" in request.GET else ""
    links = Links(
        lambda table, extension: reverse("snapshot-table", args=[key, table["id"], extension]) + query
    )
    context = {
        "snapshot": snapshot,
        "member": member,
        "content": content,
        "view": view,
        "views": VIEWS,
        "report": content and render_blocks(content["views"].get(view, []), links, content["simulated"]),
    }
    return render(request, "leaderboards/snapshot.html", context)


@login_not_required
def snapshot_table(request: HttpRequest, key: str, table: str, extension: str) -> HttpResponse:
    if not (content := _open(request, key)[2]):
        raise Http404
    blocks = chain.from_iterable(content["views"].values())
    return table_response(blocks, table, extension, content["scope"], content["simulated"])
