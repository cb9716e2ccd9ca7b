from crawler.cli import command


class Command(command.ControlCommand):
    action = "resume"
    done = "Job {job!r} goes on"

    def short_desc(self) -> str:
        return "Let a paused job go on"
