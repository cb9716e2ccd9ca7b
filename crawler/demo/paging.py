"""One page of a longer run of products or reviews."""

from collections.abc import Sequence
from typing import NamedTuple


class Paging(NamedTuple):
    everything: Sequence[int]
    size: int
    page: int  # counted from 1
    first_url: str

    @property
    def shown(self) -> Sequence[int]:
        return self.everything[(self.page - 1) * self.size : self.page * self.size]

    @property
    def last(self) -> int:
        return max(1, -(-len(self.everything) // self.size))

    @property
    def next_url(self) -> str | None:
        return self.url(self.page + 1) if self.page < self.last else None

    def url(self, page: int) -> str:
        if page == 1:
            return self.first_url
        return f"{self.first_url}{'&' if '?' in self.first_url else '?'}page={page}"
