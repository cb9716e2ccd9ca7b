"""The progress of each stage, redrawn in place on a terminal."""

import logging
import sys

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text
from scrapy.utils.log import get_scrapy_root_handler

from crawler.monitor.progress import StageProgress, run_time_left
from crawler.wording import printable

_BAR_WIDTH = 20


class LiveView:
    def __init__(self) -> None:
        self._live = Live(
            console=Console(file=sys.stderr), auto_refresh=False, transient=True, redirect_stdout=False
        )
        self._live.start()
        self._follow_stderr()

    def show(self, rows: list[StageProgress], *notes: str | None) -> None:
        numbers = (
            Column(name, justify="right") for name in ("done", "waiting", "failed", "pages/s", "time left")
        )
        table = Table("stage", "", *numbers, box=None, header_style="dim")
        for row in rows:
            counts = row.counts
            table.add_row(
                row.stage,
                _bar(row),
                f"{counts.done:,}",
                f"{counts.open:,}",
                Text(f"{counts.failed:,}", style="red" if counts.failed else ""),
                f"{row.rate:.1f}",
                row.time_left,
            )
        lines = [Text(f" {printable(note)}", style="yellow") for note in notes if note]
        if left := run_time_left(rows):
            lines.insert(0, Text(f" {left}"))
        self._live.update(Group(table, *lines), refresh=True)

    def close(self) -> None:
        self._live.stop()
        self._follow_stderr()

    @staticmethod
    def _follow_stderr() -> None:
        """While the view is up, sys.stderr is rich's proxy, which prints above it."""
        handler = get_scrapy_root_handler()
        if type(handler) is logging.StreamHandler:
            handler.setStream(sys.stderr)


def _bar(row: StageProgress) -> ProgressBar | Text:
    if row.expected is None:
        return Text("total not known yet".ljust(_BAR_WIDTH), style="dim")
    return ProgressBar(
        total=row.expected or 1, completed=row.counts.ended, width=_BAR_WIDTH, complete_style="cyan"
    )
