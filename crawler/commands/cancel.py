from crawler.cli import command


class Command(command.ControlCommand):
    summary = "End a job's run and drop its queue; what was stored stays"
    action = "cancel"
    done = "Cancelled job {job!r}; what it has stored stays"
