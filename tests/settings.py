"""The site's own settings, in a throwaway home."""

import atexit
import os
import shutil
import tempfile

os.environ["USTRACK_HOME"] = tempfile.mkdtemp(prefix="ustrack-tests-")
atexit.register(shutil.rmtree, os.environ["USTRACK_HOME"], ignore_errors=True)

# On the tests' small pictures, a second thread only spins.
os.environ.setdefault("OMP_NUM_THREADS", "1")

# A developer's own DATABASE_URL and BROKER_URL may name a real install, so tests never use them.
for name in ("DATABASE_URL", "BROKER_URL"):
    os.environ[name] = os.environ.get(f"USTRACK_TEST_{name}", "")

from ustrack_web.settings import *  # noqa: E402, F403
from ustrack_web.settings import DATABASES, HOME  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # In a file, as in use: threads that renew leases cannot share an in-memory database.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "tests.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
