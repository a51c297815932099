"""The one exception that carries a message meant for users."""


class InputError(Exception):
    """Something a user gave us is wrong. The message names it and says what to change."""
