"""Which of a page's variants a row of a list means, such as the Large in a menu of sizes."""

from collections.abc import Sequence

from crawler.watch.names.contradictions import has_other_amount, other_variant
from crawler.watch.names.traits import Traits, traits
from crawler.watch.prices import ShopPrice


def variants_of(page: Sequence[ShopPrice]) -> Sequence[ShopPrice]:
    return page[0].menu or page


def named_by(name: str, variants: Sequence[ShopPrice]) -> Sequence[ShopPrice]:
    """The variants that fit the name best: all if it names none, and none if its variant is missing."""
    if len(variants) < 2 or not name:
        return variants
    wanted = traits(name)
    labels = {each: traits(each.label or "") for each in variants}
    parts = {each: _parts(label, wanted) for each, label in labels.items()}
    common = set.intersection(*map(set, parts.values()))
    found = {
        each: sum(is_found for part, is_found in parts[each].items() if part not in common)
        for each in variants
        if not other_variant(wanted, labels[each])
    }
    if not (most := max(found.values(), default=0)):
        return variants if found else []
    best = [each for each, count in found.items() if count == most]
    # "Large" rather than "Large with lid".
    return [each for each in best if not any(parts[other].keys() < parts[each].keys() for other in best)]


def any_of(variants: Sequence[ShopPrice]) -> ShopPrice | None:
    """One of the variants if all cost the same, since then it does not matter which is meant."""
    priced = [each for each in variants if each.price is not None] or variants
    if len({each.price for each in priced}) != 1:
        return None
    return next((each for each in priced if each.is_on_sale), priced[0])


def _parts(label: Traits, name: Traits) -> dict[object, bool]:
    """What a variant's label says, and whether the name says each too."""
    parts: dict[object, bool] = {
        each: each in name.words or each in name.codes for each in label.words + label.codes
    }
    for measure, amounts in label.measures.items():
        parts |= {each: not has_other_amount([each], name.measures.get(measure, ())) for each in amounts}
    return parts | ({label.pack: label.pack == name.pack} if label.pack else {})
