"""The answer to a "load more" button, when it is JSON with the HTML inside."""

import re
from html import escape

from crawler.extract.decoding.loose_json import object_at

_NEXT_KEY = re.compile(r"next_?(?:page_?)?(?:url|link|href)?|(?:load_?)?more_?url", re.IGNORECASE)


def unwrapped(body: str) -> str:
    """The HTML that a JSON answer carries, with its next address as a link. Any other body is unchanged."""
    opening = re.match(r'\s*(?=\{\s*")', body)
    answer = object_at(body, opening.end()) if opening else None
    if not isinstance(answer, dict):
        return body
    pairs = list(answer.items())
    pairs += [pair for value in answer.values() if isinstance(value, dict) for pair in value.items()]
    parts = []
    for key, value in pairs:
        if isinstance(value, str) and "</" in value:
            parts.append(value)
        elif isinstance(value, str) and _NEXT_KEY.fullmatch(key) and value.startswith(("/", "?", "http")):
            parts.append(f'<a rel="next" class="pagination" href="{escape(value)}"></a>')
    return "".join(parts) or body
