from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from ustrack_web.accounts import services
from ustrack_web.accounts.access import require_role, user_of
from ustrack_web.accounts.models import ADMINISTRATORS, Role, User

CAME_BY_LINK = "came_by_link"


@login_not_required
@require_http_methods(["GET", "POST"])
def follow_link(request: HttpRequest, secret: str) -> HttpResponse:
    # Mail and chat programs open the links that they carry, which would use this one up.
    if request.method == "GET" and "invited" in request.GET:
        return render(request, "accounts/invited.html")
    if (user := services.use_link(secret)) is None:
        return render(request, "accounts/link_used.html", status=410)
    login(request, user)
    request.session[CAME_BY_LINK] = True
    # Someone who has a password and still needed a link has forgotten it.
    return redirect("account" if user.has_usable_password() else "studies")


def account(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    knows_password = user.has_usable_password() and not request.session.get(CAME_BY_LINK)
    form = (PasswordChangeForm if knows_password else SetPasswordForm)(user, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        request.session.pop(CAME_BY_LINK, None)
        return redirect(reverse("account", query={"saved": 1}))
    return render(request, "accounts/account.html", {"form": form, "tokens": user.tokens.all()})


def people(request: HttpRequest) -> HttpResponse:
    require_role(request, ADMINISTRATORS)
    return render(request, "accounts/people.html", {"people": User.objects.all(), "roles": Role.values})
