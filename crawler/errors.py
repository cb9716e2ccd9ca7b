"""Errors that reach the user as one line of cause and an exit status."""


class CannotRun(Exception):
    """Something that the command needs is missing, unreachable or unusable."""

    exit_status = 1


class WrongUsage(CannotRun):
    """The command line, or a file that it names, is at fault."""

    exit_status = 2


class FoundNothing(CannotRun):
    """It ran, but there was nothing to show for it."""

    exit_status = 3
