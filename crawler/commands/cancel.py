from crawler.cli import command


class Command(command.ControlCommand):
    action = "cancel"
    done = "Cancelled job {job!r}; what it has stored stays"

    def short_desc(self) -> str:
        return "End a job's run and drop its queue; what was stored stays"
