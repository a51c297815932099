"""A table's rows as lines of JSON, exactly and in a form that suits any database."""

import base64
import json
from collections.abc import Iterable, Iterator
from itertools import islice

from django.db import connection
from django.db.models import Model

ROWS_AT_ONCE = 200


def lines_of(model: type[Model]) -> Iterator[bytes]:
    columns = [field.attname for field in model._meta.concrete_fields]
    yield line_of(columns)
    yield from map(line_of, model._base_manager.order_by("pk").values_list(*columns).iterator(ROWS_AT_ONCE))


def line_of(values: Iterable[object]) -> bytes:
    return json.dumps(list(values), default=as_text).encode() + b"\n"


def as_text(value: object) -> str:
    """What each field's `to_python` reads back."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def insert_lines(model: type[Model], lines: Iterator[bytes]) -> None:
    """By SQL, since saving a model would stamp its dates anew."""
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in json.loads(next(lines))]
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    places = ", ".join("%s" for _ in fields)
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({places})"
    rows = (
        [
            field.get_db_prep_save(field.to_python(value), connection)
            for field, value in zip(fields, json.loads(line), strict=True)
        ]
        for line in lines
    )
    with connection.cursor() as cursor:
        while some := list(islice(rows, ROWS_AT_ONCE)):
            cursor.executemany(insert, some)
