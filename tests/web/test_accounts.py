import pytest
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from tests.web import factories
from ustrack_web.accounts.models import ApiToken, SignInLink
from ustrack_web.accounts.services import first_administrator, new_link

PASSWORD = "honeycomb fascicle"


def choose_password(client, **old):
    return client.post("/account/", {"new_password1": PASSWORD, "new_password2": PASSWORD, **old})


def test_the_first_administrator_has_no_password_and_a_link_that_works_once():
    administrator = first_administrator()
    link = new_link(administrator)
    first, second = Client(), Client()

    assert not administrator.has_usable_password()
    assert link.split("/")[2] not in SignInLink.objects.get().digest
    assert first.get(link, follow=True).context["user"] == administrator
    assert second.get(link).status_code == 410
    assert second.get("/").status_code == 302


def test_an_invitation_survives_a_mail_program_that_previews_it():
    invited = factories.user("annotator")
    link = factories.client("administrator").post(f"/api/users/{invited.pk}/link/").json()["link"]
    preview = Client()

    assert not preview.get(link).context["user"].is_authenticated
    assert Client().post(link, follow=True).context["user"] == invited
    assert preview.post(link).status_code == 410


def test_an_expired_link_signs_nobody_in(client):
    link = new_link(factories.user("annotator"))
    SignInLink.objects.update(expires_at=timezone.now())
    assert client.get(link).status_code == 410


def test_changing_a_password_takes_the_old_one_unless_a_link_was_followed():
    user = factories.user("annotator")
    by_link, by_password = Client(), Client()
    by_link.get(new_link(user))
    assert choose_password(by_link).status_code == 302

    by_password.post("/sign-in/", {"username": user.username, "password": PASSWORD})
    assert "old_password" in choose_password(by_password).context["form"].errors

    by_link.get(new_link(user))
    assert choose_password(by_link).status_code == 302


@pytest.mark.parametrize("ending", ["revoked", "account closed"])
def test_a_token_is_stored_hashed_and_works_until(ending):
    owner = factories.client("researcher")
    made = owner.post("/api/tokens/", {"name": "laptop"}).json()
    program = APIClient(headers={"Authorization": f"Bearer {made['token']}"})

    assert made["token"] not in str(ApiToken.objects.values())
    assert program.get("/api/studies/").status_code == 200
    if ending == "revoked":
        owner.delete(f"/api/tokens/{made['id']}/")
    else:
        factories.client("administrator").patch(f"/api/users/{owner.user.pk}/", {"is_active": False})
    assert program.get("/api/studies/").status_code == 401


def test_an_administrator_cannot_lock_themselves_out():
    administrator = factories.client("administrator")
    for change in [{"role": "researcher"}, {"is_active": False}]:
        assert administrator.patch(f"/api/users/{administrator.user.pk}/", change).status_code == 400


def test_a_signed_in_browser_must_send_the_csrf_token():
    browser = APIClient(enforce_csrf_checks=True)
    browser.force_login(factories.user("administrator"))
    assert browser.post("/api/studies/", {"name": "forged"}).status_code == 403
