"""CSS selectors that name an element's place in the theme, and so hold on the shop's other pages too."""

import re
from collections.abc import Container
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_PLAIN = re.compile(r"[A-Za-z_][\w-]{0,60}", re.ASCII)
_NUMBERED = re.compile(r"\d(?![a-z])")  # `post-123` names one product; `text-2xl` does not
_MOST_CLASSES = 2  # later ones tend to be states, such as `on-sale`


def path_of(element: "LexborNode", levels: int, wrappers: Container[int] = ()) -> str:
    """As in `div.summary > p.price > span`. It ends at the first of `wrappers`, whose classes often vary."""
    steps: list[str] = []
    node: LexborNode | None = element
    while node is not None and len(steps) < levels and node.tag != "html":
        is_wrapper = node.mem_id in wrappers
        steps.append(step_of(node, is_wrapper=is_wrapper))
        node = None if is_wrapper and len(steps) > 1 else node.parent
    return " > ".join(reversed(steps))


def step_of(element: "LexborNode", *, is_wrapper: bool = False) -> str:
    """One element's part of a path."""
    return _step(element.tag, element.id, element.attrs.get("class"), is_wrapper)


@lru_cache(maxsize=8192)
def _step(tag: str | None, id_: str | None, classes: str | None, is_wrapper: bool) -> str:
    tag = tag if tag and _PLAIN.fullmatch(tag) else "*"
    if id_ and _is_stable(id_):
        return f"{tag}#{id_}"
    stable = [name for name in (classes or "").split()[:10] if _is_stable(name)]
    return ".".join([tag, *stable[: 1 if is_wrapper else _MOST_CLASSES]])


def _is_stable(name: str) -> bool:
    return bool(_PLAIN.fullmatch(name)) and not _NUMBERED.search(name)
