"""The one exception that is meant for people."""


class Trouble(Exception):
    """Something the user can mend. The message names the cause and is shown with no traceback."""
