"""A lesson is one thing learnt of a shop's templates, in a form that other processes can adopt.

It is a JSON list whose first word says what it is about. It may hold a theme's markup, but a page's texts,
which can name a person, only as digests.
"""

from collections.abc import Callable
from hashlib import blake2b
from typing import Any

Lesson = list[Any]
Teach = Callable[[Lesson], None]

_FIRST_CHECKS = 3
_EARLY_USES = 500
_ONE_IN_EARLY, _ONE_IN_LATER = 50, 200


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def is_sampled(use: int) -> bool:
    """Whether the general reader checks this use of a template. Each process counts its own, from 1."""
    return use <= _FIRST_CHECKS or use % (_ONE_IN_EARLY if use < _EARLY_USES else _ONE_IN_LATER) == 0
