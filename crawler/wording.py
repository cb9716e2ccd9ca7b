"""Numbers, times and crawled text as people read them in a terminal."""

import re
from collections.abc import Iterable

STAGE_ORDER = ("search", "product", "comments", "links")

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_RAW_IN_JSON = re.compile(r"[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    if seconds < 10:
        return f"{seconds:.1f} s"
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return f"{hours} h {minutes:02} min"
    return f"{minutes} min {seconds:02} s" if minutes else f"{seconds} s"


def rough_duration(seconds: float) -> str:
    """For an estimate, whose seconds would mean nothing."""
    minutes = round(seconds / 60)
    if minutes >= 120:
        return f"{minutes / 60:.1f} hours"
    return counted(minutes, "minute") if seconds >= 60 else "under a minute"


def printable(text: str) -> str:
    """Crawled text must not steer the terminal."""
    return _CONTROL.sub(" ", text)


def printable_json(json: str) -> str:
    """The same value, with escapes for the control and bidirectional characters that JSON lets stand."""
    return _RAW_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", json)


def in_stage_order(stages: Iterable[str]) -> list[str]:
    return sorted(
        stages, key=lambda stage: STAGE_ORDER.index(stage) if stage in STAGE_ORDER else len(STAGE_ORDER)
    )
