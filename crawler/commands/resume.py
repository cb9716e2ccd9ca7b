from crawler.cli import command


class Command(command.ControlCommand):
    summary = "Let a paused job go on"
    action = "resume"
    done = "Job {job!r} goes on"
