from crawler.cli import command


class Command(command.ControlCommand):
    summary = "Stop a job's workers from fetching, until resume"
    action = "pause"
    done = "Paused job {job!r}; its workers wait for `{resume}`"
