from django import template

register = template.Library()


@register.filter
def milliseconds(seconds: float | None) -> float | None:
    return None if seconds is None else seconds * 1000
