"""Sends plugins and result files as a researcher's program would."""

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.running.plugins import TEMPLATE


def source(update="pass", init="pass", top=""):
    return TEMPLATE.format(top=top, init=init, update=update)


def upload(content, name="mine.py"):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def submit(client, content, *benchmarks, name="mine.py", **fields):
    fields |= {"files": upload(content, name), "benchmarks": [benchmark.pk for benchmark in benchmarks]}
    return client.post("/api/submissions/", fields, format="multipart")
