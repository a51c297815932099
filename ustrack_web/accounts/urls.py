from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path
from rest_framework.routers import SimpleRouter

from ustrack_web.accounts import api, views
from ustrack_web.accounts.throttle import ThrottledSignInForm

router = SimpleRouter()
router.register("users", api.Users)
router.register("tokens", api.Tokens)
sign_in = LoginView.as_view(template_name="accounts/sign_in.html", authentication_form=ThrottledSignInForm)

urlpatterns = [
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-in/<str:secret>/", views.follow_link, name="follow-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/", views.account, name="account"),
    path("people/", views.people, name="people"),
    path("api/", include(router.urls)),
]
