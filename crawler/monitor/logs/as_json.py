"""CRAWLER_LOG_JSON: each log line is one JSON object."""

import logging

from scrapy.settings import BaseSettings
from scrapy.utils.log import get_scrapy_root_handler

from crawler.monitor.logs.line import Line
from crawler.monitor.logs.redaction import Redactor


class _Formatter(logging.Formatter):
    def __init__(self, redact: Redactor, job: str | None, worker: str | None) -> None:
        super().__init__()
        self._context = (redact, job, worker)

    def format(self, record: logging.LogRecord) -> str:
        return Line.of(record, *self._context).as_json()


class _Usher(logging.Handler):
    """Scrapy replaces its handler twice while it starts, and has no setting for that handler's formatter.

    Each new one joins the root logger behind this, which hands it the formatter just in time.
    """

    def emit(self, record: logging.LogRecord) -> None:
        if handler := get_scrapy_root_handler():
            handler.setFormatter(self.formatter)


_USHER = _Usher()


def log_as_json(settings: BaseSettings, job: str | None = None, worker: str | None = None) -> None:
    if settings.getbool("CRAWLER_LOG_JSON"):
        _USHER.setFormatter(_Formatter(Redactor(settings), job, worker))
        logging.root.addHandler(_USHER)
