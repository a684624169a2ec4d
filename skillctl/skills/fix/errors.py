"""Why the engine leaves a file alone."""


class CannotFix(Exception):
    """The file can't be edited with confidence. The message says why."""
