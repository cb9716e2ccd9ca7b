"""One log line, as the stream keeps it and as JSON logging prints it."""

import logging
import traceback
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Self

import orjson

from crawler.frontier import entries
from crawler.frontier.lease import current_lease
from crawler.monitor.logs.redaction import Redactor
from crawler.wording import printable_json


@dataclass(slots=True)
class Line:
    time: str  # ISO 8601 in UTC
    level: str
    job: str | None
    worker: str | None
    logger: str
    message: str
    url: str | None = None
    traceback: str | None = None

    @classmethod
    def of(cls, record: logging.LogRecord, redact: Redactor, job: str | None, worker: str | None) -> Self:
        """Call this in the task that logged the record, since only there is its page known."""

        def safe(text: str) -> str:
            return redact(text).encode(errors="replace").decode()

        lease = current_lease()
        url = getattr(record, "url", None) or (lease and entries.url_of(lease.body))
        error = record.exc_info
        return cls(
            datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            record.levelname,
            job,
            worker,
            record.name,
            safe(record.getMessage()),
            safe(str(url)) if url else None,
            safe("".join(traceback.format_exception(*error))).rstrip() if error and error[0] else None,
        )

    def as_json(self) -> str:
        return printable_json(orjson.dumps(asdict(self)).decode())
