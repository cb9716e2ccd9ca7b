"""A shop's templates, written as a rules file: the selectors that give the general reader's answers."""

import json
from collections.abc import Iterable

from crawler.extract.document import Document
from crawler.extract.rules.file import VERSION
from crawler.extract.rules.learnt.expressions import Expression
from crawler.extract.rules.learnt.listings import listing_rules
from crawler.extract.rules.learnt.products import product_rules
from crawler.extract.rules.learnt.reviews import review_rules
from crawler.extract.rules.learnt.sample import Sample

_HEADER = """\
# Selectors that give what the crawler reads by itself, on {pages} of {shop}.
# Correct those that select the wrong thing, and give this file as `-a site=FILE`. Delete the others: a
# selector knows only the layouts that it was tried on.
version = {version}
on_miss = "guess"  # where a selector matches nothing, the crawler's own guess stands
"""


def rules_file(documents: Iterable[Document]) -> str | None:
    """None if no selector holds on all the pages."""
    samples = [Sample(document) for document in documents]
    tables = {
        "listing": listing_rules(samples),
        "product": product_rules(samples),
        "reviews": review_rules(samples),
    }
    if not any(tables.values()):
        return None
    pages = "one page" if len(samples) == 1 else f"{len(samples)} pages"
    parts = [_HEADER.format(pages=pages, shop=json.dumps(samples[0].document.host)[1:-1], version=VERSION)]
    for name, rules in tables.items():
        if rules:
            parts.append(f"[{name}]\n" + "".join(f"{key} = {_toml(each)}\n" for key, each in rules.items()))
    return "\n".join(parts)


def _toml(expression: Expression) -> str:
    text = expression.text
    is_literal = "'" not in text and text.isprintable()
    quoted = f"'{text}'" if is_literal else json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
    return quoted if expression.language == "css" else f"{{ {expression.language} = {quoted} }}"
