"""What one page shows of its product, and the decision on each field. Each is made when first needed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from crawler.extract.document import Document
from crawler.extract.product.area import Area
from crawler.extract.product.subject import subject_nodes
from crawler.extract.resolver import Decision, resolve
from crawler.extract.resolver.candidates import Candidate
from crawler.extract.structured import Node

T = TypeVar("T")
Finder = Callable[["Evidence", str], Iterable[Candidate]]  # it is told the field

DOUBTED = (
    "name",
    "price",
    "currency",
    "availability",
)  # of the other fields, two values are often both right
_UNDECIDED = resolve([])


class Evidence:
    """A finder may ask for another field's value, as that of the former price asks for the price."""

    def __init__(self, document: Document, finders: Mapping[str, Sequence[Finder]]) -> None:
        self.document = document
        self.layout = document.layout.products if document.layout else None
        self.area = document.lasting(Area)
        self._finders = finders
        self._found: dict[object, Any] = {}
        self._decisions: dict[str, Decision] = {}

    @property
    def nodes(self) -> list[Node]:
        return self.area.lasting(subject_nodes)

    def shared(self, reader: Callable[["Evidence"], T]) -> T:
        """As `Document.shared`: a reader that several finders need runs once for each reading."""
        if reader not in self._found:
            self._found[reader] = reader(self)
        found: T = self._found[reader]
        return found

    def value(self, name: str) -> Any:
        return self.decision(name).value

    def decision(self, name: str) -> Decision:
        """A field's finders go from the weightiest source down, and are asked only while it is still open."""
        if name not in self._decisions:
            candidates: list[Candidate] = []
            decision = _UNDECIDED
            for finder in self._finders[name]:
                if found := self._weighed(name, finder):
                    candidates += found
                    decision = resolve(candidates)
                    if decision.winner and not (decision.rival and name in DOUBTED):
                        break
            self._decisions[name] = decision
        return self._decisions[name]

    def candidates(self, name: str, *, every: bool) -> list[Candidate]:
        """Those that the decision was made on, or else those of every finder."""
        self.decision(name)
        asked = (finder for finder in self._finders[name] if every or (name, finder) in self._found)
        return [each for finder in asked for each in self._weighed(name, finder)]

    def _weighed(self, name: str, finder: Finder) -> list[Candidate]:
        if (name, finder) not in self._found:
            self._found[name, finder] = found = list(finder(self, name))
            for each in found:
                if self.layout and not each.is_weighed:
                    each.signals += self.layout.signals(name, each)
        weighed: list[Candidate] = self._found[name, finder]
        return weighed
