"""Chooses a field's value among its candidates, by the weights in `weights.py`. It imports no reader."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from crawler.extract.resolver import weights
from crawler.extract.resolver.candidates import TITLE, Candidate

# These come from one record in the shop's database, so that their agreeing proves little.
_MARKUP = frozenset(["json-ld", "microdata", "rdfa", "opengraph", "meta"])
_LONGEST_QUOTE = 60


class Contender(NamedTuple):
    """One value: its best candidate, and the other kinds of source that give it too."""

    best: Candidate
    agreeing: list[str]
    score: float


class Decision(NamedTuple):
    winner: Contender | None  # None when nothing is good enough
    rival: Contender | None  # a value that the page leaves open beside the winner's
    contenders: list[Contender]  # best first

    @property
    def value(self) -> Any:
        return self.winner.best.value if self.winner else None

    @property
    def doubt(self) -> str | None:
        if self.rival is None:
            return None
        other = self.rival.best
        return f"{weights.SOURCES[other.slot.source].name} also gives {_quoted(other.value)}"

    def reasons(self) -> Iterator[str]:
        """A line for the winner, and one for the next best."""
        for each in self.contenders[:2]:
            parts = [f"{signal.name} {signal.weight:+.3g}" for signal in each.best.signals]
            parts += [f"{weights.SOURCES[name].name} agrees {weights.AGREES:+}" for name in each.agreeing]
            verdict = "won" if each is self.winner else "lost"
            yield f"{_quoted(each.best.value)} {verdict} with {each.score:.1f}: {', '.join(parts)}"


def resolve(candidates: Sequence[Candidate]) -> Decision:
    """Of equal scores, the one that was offered first wins."""
    by_value: dict[str, list[Candidate]] = {}
    for each in candidates:
        by_value.setdefault(each.key, []).append(each)
    contenders = sorted(map(_contender, by_value.values()), key=lambda each: -each.score)
    # A card is only a witness: it can be stale, so a value needs a source on the page.
    winner = next((each for each in contenders if each.best.slot.source != "card"), None)
    if winner is None or winner.score < weights.ENOUGH:
        return Decision(None, None, contenders)
    rivals = (each for each in contenders if each is not winner and _is_open(winner, each))
    return Decision(winner, next(rivals, None), contenders)


def _contender(alike: list[Candidate]) -> Contender:
    if len(alike) == 1:
        return Contender(alike[0], [], alike[0].score)
    best, *others = sorted(alike, key=lambda each: (each.slot.source == "card", -each.score))
    credible = (each.slot.source for each in others if each.score >= weights.CREDIBLE)
    kinds = {_kind(source): source for source in credible if _kind(source) != _kind(best.slot.source)}
    return Contender(best, list(kinds.values()), best.score + weights.AGREES * len(kinds))


def _kind(source: str) -> str:
    return "markup" if source in _MARKUP else source


def _is_open(winner: Contender, other: Contender) -> bool:
    """Two values stay close, or the loser has the card or the shop's usual slot on its side."""
    # A title is written for search engines, so it is only a last resort for the name.
    if other.score < weights.ENOUGH or winner.score >= weights.BEYOND_DOUBT or other.best.slot.label == TITLE:
        return False
    is_usual = weights.USUAL_SLOT in other.best.signals and len(other.agreeing) >= len(winner.agreeing)
    is_on_the_card = "card" in other.agreeing and weights.MISLEADING_SLOT not in other.best.signals
    return is_usual or is_on_the_card or winner.score - other.score < weights.CLOSE


def _quoted(value: object) -> str:
    text = (
        "no value" if value is None else f"{len(value)} entries" if isinstance(value, list | dict) else value
    )
    line = " ".join(str(text)[: 2 * _LONGEST_QUOTE].split())
    return line if len(line) <= _LONGEST_QUOTE else f"{line[: _LONGEST_QUOTE - 1]}…"
