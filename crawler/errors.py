"""Errors that reach the user as one line of cause and an exit status."""

INTERRUPTED = 130  # the status with which a shell reports Ctrl-C


class CannotRun(Exception):
    """Something that the command needs is missing, unreachable or unusable."""

    exit_status = 1


class WrongUsage(CannotRun):
    """The command line, or a file that it names, is at fault."""

    exit_status = 2


class Incomplete(CannotRun):
    """It ran, but found nothing, or could not keep all that it found."""

    exit_status = 3
