from crawler.cli import command


class Command(command.ControlCommand):
    action = "pause"
    done = "Paused job {job!r}; its workers wait for `{resume}`"

    def short_desc(self) -> str:
        return "Stop a job's workers from fetching, until resume"
