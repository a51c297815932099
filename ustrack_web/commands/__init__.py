"""The commands that need the site. Importing this package sets Django up, so that they can import models."""

import os

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "ustrack_web.settings"
django.setup()
