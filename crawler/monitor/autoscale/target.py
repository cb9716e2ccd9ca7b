"""How many workers to run, given how many could be used."""

from collections import deque


class Target:
    """The number rises at once, and falls only to the most wanted in the last `calm` seconds."""

    def __init__(self, fewest: int, most: int, calm: float) -> None:
        self._fewest, self._most, self._calm = fewest, most, calm
        self._wishes: deque[tuple[float, int]] = deque()

    def update(self, wanted: int, now: float) -> int:
        self._wishes.append((now, wanted))
        # A wish holds until the next one is made, so that a gap in the readings shrinks nothing.
        while len(self._wishes) > 1 and self._wishes[1][0] <= now - self._calm:
            self._wishes.popleft()
        return max(self._fewest, min(self._most, max(wish for _, wish in self._wishes)))
