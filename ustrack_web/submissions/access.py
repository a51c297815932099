"""Which submissions a user may see."""

from django.db.models import QuerySet

from ustrack_web.accounts.models import User
from ustrack_web.submissions.models import Submission


def visible_submissions(user: User) -> QuerySet[Submission]:
    """Others see a submitted tracker's runs and scores, but neither its code nor its check."""
    submissions = Submission.objects.select_related("version", "owner")
    return submissions if user.administers else submissions.filter(owner=user)
