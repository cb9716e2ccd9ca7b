"""The form of the process's own log: JSON objects under CRAWLER_LOG_JSON, and no secrets in either form."""

import logging

from scrapy.settings import BaseSettings
from scrapy.utils.log import get_scrapy_root_handler

from crawler.monitor.logs.line import Line
from crawler.monitor.logs.redaction import Redactor


class _JsonFormatter(logging.Formatter):
    def __init__(self, redact: Redactor, job: str | None, worker: str | None) -> None:
        super().__init__()
        self._context = (redact, job, worker)

    def format(self, record: logging.LogRecord) -> str:
        return Line.of(record, *self._context).as_json()


class _TextFormatter(logging.Formatter):
    def __init__(self, settings: BaseSettings) -> None:
        super().__init__(settings["LOG_FORMAT"], settings["LOG_DATEFORMAT"])
        self._redact = Redactor(settings)

    def format(self, record: logging.LogRecord) -> str:
        return self._redact.known_secrets(super().format(record))


class _FormatterInstaller(logging.Handler):
    """Scrapy replaces its handler twice while it starts, and has no setting for that handler's formatter.

    Each new one joins the root logger behind this, which hands it the formatter just in time.
    """

    def emit(self, record: logging.LogRecord) -> None:
        if handler := get_scrapy_root_handler():
            handler.setFormatter(self.formatter)


_INSTALLER = _FormatterInstaller()


def log_as_json(settings: BaseSettings, job: str | None = None, worker: str | None = None) -> None:
    if settings.getbool("CRAWLER_LOG_JSON"):
        _install(_JsonFormatter(Redactor(settings), job, worker))


def log_without_secrets(settings: BaseSettings) -> None:
    """Only this project calls it. Another project's text log keeps the form that its settings give."""
    if not settings.getbool("CRAWLER_LOG_JSON"):
        _install(_TextFormatter(settings))
    log_as_json(settings)


def _install(formatter: logging.Formatter) -> None:
    _INSTALLER.setFormatter(formatter)
    logging.root.addHandler(_INSTALLER)
