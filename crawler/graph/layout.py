"""Places the tree of shortest ways: leaves crowd round their parent as a flower, and flowers fan outwards.

Menus link every page to every other, which pulls a force layout into one ball. This needs no iterations,
and gives the same picture for the same map. Points are complex numbers.
"""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_LEAF_ROOM = 2.6  # times a leaf's own area
_MARGIN = 1.5  # around a flower
_FAN = math.radians(230)
_CELL = 16


class _Aim(NamedTuple):
    """Where a flower looks for room."""

    start: complex
    direction: complex
    distance: float  # at least
    sector: tuple[float, float]  # the angles, seen from the centre, that its branch should keep to
    steps: int

    def onwards(
        self, place: complex, share: tuple[float, float], distance: float, *, is_centre: bool
    ) -> "_Aim":
        low, high = (self.sector[0] + end * (self.sector[1] - self.sector[0]) for end in share)
        if is_centre:
            direction = cmath.rect(1, (low + high) / 2)
        elif share == (0, 1):  # a long chain, such as a pager's, coils up
            direction = self.direction * cmath.rect(1, 0.5 / math.sqrt(self.steps))
        else:
            fanned = self.direction * cmath.rect(1, (sum(share) / 2 - 0.5) * _FAN)
            to_sector = _unit(cmath.rect(abs(place) + 0.7 * distance, (low + high) / 2) - place)
            direction = _unit(fanned + to_sector)
        return _Aim(place, direction, distance, (low, high), self.steps + 1)


def _unit(vector: complex) -> complex:
    return cmath.rect(1, cmath.phase(vector))


def lay_out(parents: Sequence[int | None], radii: Sequence[float]) -> list[complex]:
    top = len(parents)  # stands above the start pages
    children: list[list[int]] = [[] for _ in range(top + 1)]
    for number, parent in enumerate(parents):
        children[top if parent is None else parent].append(number)
    hubs = [top]
    for hub in hubs:
        hubs += [child for child in children[hub] if children[child]]
    branches = {hub: [child for child in children[hub] if children[child]] for hub in hubs}
    flowers, reaches, areas = {}, {}, dict.fromkeys(hubs, 0.0)
    for hub in reversed(hubs):
        leaves = {child: radii[child] for child in children[hub] if not children[child]}
        flowers[hub], reaches[hub] = _flower(radii[hub] if hub < top else 0, leaves)
        areas[hub] = reaches[hub] ** 2 + sum(areas[branch] for branch in branches[hub])

    places, ground = [0j] * (top + 1), _Ground()
    aims = {top: _Aim(0, 1, 0, (0, 2 * math.pi), 0)}
    for hub in sorted(hubs, key=lambda hub: -areas[hub]):  # the largest choose first
        aim = aims[hub]
        places[hub] = ground.take(aim.start, aim.direction, aim.distance, reaches[hub])
        for leaf, offset in flowers[hub].items():
            places[leaf] = places[hub] + offset
        is_centre = hub == top or children[top] == [hub]
        for branch, share in _shares({branch: areas[branch] for branch in branches[hub]}):
            crowd = areas[branch] - max((areas[next_one] for next_one in branches[branch]), default=0)
            distance = reaches[hub] + 1.3 * math.sqrt(crowd) + reaches[branch] / 4
            aims[branch] = aim.onwards(places[hub], share, distance, is_centre=is_centre)
    return places[:top]


def _flower(own_radius: float, leaves: dict[int, float]) -> tuple[dict[int, complex], float]:
    """Leaves as the seeds of a sunflower, the largest innermost, and how far they reach."""
    offsets, reach = {}, own_radius
    filled = (own_radius + max(leaves.values(), default=0) + 1) ** 2
    for count, (leaf, radius) in enumerate(sorted(leaves.items(), key=lambda pair: -pair[1])):
        angle = (count + 1) * _GOLDEN_ANGLE  # not 0, where the hub's label is
        offsets[leaf] = cmath.rect(math.sqrt(filled), angle)
        reach = max(reach, math.sqrt(filled) + radius)
        filled += _LEAF_ROOM * radius**2
    return offsets, reach + _MARGIN


def _shares(areas: dict[int, float]) -> Iterator[tuple[int, tuple[float, float]]]:
    """Divides 0 to 1 among branches."""
    widths = {branch: area**0.8 for branch, area in areas.items()}
    total, used = sum(widths.values()), 0.0
    for branch, width in widths.items():
        yield branch, (used / total, (used + width) / total)
        used += width


class _Ground:
    """The circles placed so far, by the cells of a grid that they touch."""

    def __init__(self) -> None:
        self._cells: defaultdict[tuple[int, int], list[tuple[complex, float]]] = defaultdict(list)

    def take(self, start: complex, direction: complex, distance: float, radius: float) -> complex:
        """The first free place along a ray."""
        while obstacle := self._obstacle(start + direction * distance, radius):
            centre = (obstacle[0] - start) / direction  # as seen along the ray
            distance = centre.real + math.sqrt(max(0, (radius + obstacle[1]) ** 2 - centre.imag**2)) + 0.01
        place = start + direction * distance
        for cell in self._touched(place, radius):
            self._cells[cell].append((place, radius))
        return place

    def _obstacle(self, place: complex, radius: float) -> tuple[complex, float] | None:
        for cell in self._touched(place, radius):
            for circle in self._cells.get(cell, ()):
                if abs(circle[0] - place) < circle[1] + radius:
                    return circle
        return None

    @staticmethod
    def _touched(place: complex, radius: float) -> Iterator[tuple[int, int]]:
        columns, rows = (
            range(math.floor((at - radius) / _CELL), math.floor((at + radius) / _CELL) + 1)
            for at in (place.real, place.imag)
        )
        return ((column, row) for column in columns for row in rows)
