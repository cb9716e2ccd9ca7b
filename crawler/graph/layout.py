"""Places a tree: leaves crowd round their parent like the seeds of a flower, and flowers fan outwards.

Menus link every page to every other, which pulls a force layout into one ball. This needs no iterations,
and gives the same picture for the same map. Points are complex numbers.
"""

import cmath
import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_LEAF_ROOM = 2.6  # times a leaf's own area
_STALK = 3  # between a hub and its first leaf
_MARGIN = 1.5  # around a flower
_FAN = math.radians(230)  # over which a hub spreads its branches
_COIL = 0.5  # radians by which a chain turns at its first step
_SECTOR_PULL = 0.7  # how far ahead, in steps, a branch aims at the middle of its sector
_BRANCH_ROOM = 1.3  # a branch's distance from its hub, in radii of all that it has to spread
_WIDTH_POWER = 0.5  # below 1, so that a small section beside a huge one has room for its label
_TURNS = (0, 0.7, -0.7, 1.4, -1.4)  # radians; where a section's outside links look for room
_CELL = 16  # the side of a cell in the grid that finds collisions


class _Aim(NamedTuple):
    """The ray along which a hub and its leaves look for a free place."""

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
            direction = self.direction * cmath.rect(1, _COIL / math.sqrt(self.steps))
        else:
            fanned = self.direction * cmath.rect(1, (sum(share) / 2 - 0.5) * _FAN)
            to_sector = _unit(cmath.rect(abs(place) + _SECTOR_PULL * distance, (low + high) / 2) - place)
            direction = _unit(fanned + to_sector)
        return _Aim(place, direction, distance, (low, high), self.steps + 1)


def _unit(vector: complex) -> complex:
    return cmath.rect(1, cmath.phase(vector))


def lay_out(
    parents: Sequence[int | None], radii: Sequence[float], outside: Collection[int] = ()
) -> list[complex]:
    """A point for each node. The `outside` leaves are placed last, so that they move nothing else."""
    top = len(parents)  # stands above the start pages
    uppers = [top if parent is None else parent for parent in parents]
    children = _children(uppers, outside)
    hubs = [top]
    for hub in hubs:
        hubs += [child for child in children[hub] if children[child]]
    branches = {hub: [child for child in children[hub] if children[child]] for hub in hubs}
    flowers, reaches, areas = {}, {}, dict.fromkeys(hubs, 0.0)
    for hub in reversed(hubs):
        leaves = {child: radii[child] for child in children[hub] if not children[child]}
        flowers[hub], reaches[hub] = _flower(radii[hub] if hub < top else 0, leaves)
        areas[hub] = reaches[hub] ** 2 + sum(areas[branch] for branch in branches[hub])

    places, grid = [0j] * (top + 1), _Grid()
    aims = {top: _Aim(0, 1, 0, (0, 2 * math.pi), 0)}
    for hub in sorted(hubs, key=lambda hub: -areas[hub]):  # the largest choose first
        aim = aims[hub]
        places[hub] = grid.first_free(aim.start, aim.direction, aim.distance, reaches[hub])
        grid.take(places[hub], reaches[hub])
        for leaf, offset in flowers[hub].items():
            places[leaf] = places[hub] + offset * aim.direction
        is_centre = hub == top or children[top] == [hub]
        for branch, share in _shares({branch: areas[branch] for branch in branches[hub]}):
            crowd = areas[branch] - max((areas[next_one] for next_one in branches[branch]), default=0)
            distance = reaches[hub] + _BRANCH_ROOM * math.sqrt(crowd) + reaches[branch] / 4
            aims[branch] = aim.onwards(places[hub], share, distance, is_centre=is_centre)

    beside: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for leaf in sorted(outside, key=uppers.__getitem__):
        upper = uppers[leaf]
        beside[upper if upper in flowers else uppers[upper]][leaf] = radii[leaf]
    for hub, leaves in sorted(beside.items(), key=lambda pair: len(pair[1])):
        offsets, reach = _flower(0, leaves)
        centre = grid.take_nearest(places[hub], aims[hub].direction, reaches[hub] + reach, reach)
        for leaf, offset in offsets.items():
            places[leaf] = centre + offset
    return places[:top]


def _children(uppers: list[int], left_out: Collection[int]) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in range(len(uppers) + 1)]
    for number, upper in enumerate(uppers):
        if number not in left_out:
            children[upper].append(number)
    return children


def _flower(own_radius: float, leaves: dict[int, float]) -> tuple[dict[int, complex], float]:
    """Leaves as the seeds of a sunflower, the largest innermost, and how far they reach."""
    offsets, reach = {}, own_radius
    filled = (own_radius + max(leaves.values(), default=0) + _STALK) ** 2
    for count, (leaf, radius) in enumerate(sorted(leaves.items(), key=lambda pair: -pair[1])):
        offsets[leaf] = cmath.rect(math.sqrt(filled), count * _GOLDEN_ANGLE)
        reach = max(reach, math.sqrt(filled) + radius)
        filled += _LEAF_ROOM * radius**2
    return offsets, reach + _MARGIN


def _shares(areas: dict[int, float]) -> Iterator[tuple[int, tuple[float, float]]]:
    """Divides 0 to 1 among branches."""
    widths = {branch: area**_WIDTH_POWER for branch, area in areas.items()}
    total, used = sum(widths.values()), 0.0
    for branch, width in widths.items():
        yield branch, (used / total, (used + width) / total)
        used += width


class _Grid:
    """The circles placed so far, by the cells of a grid that they touch."""

    def __init__(self) -> None:
        self._cells: defaultdict[tuple[int, int], list[tuple[complex, float]]] = defaultdict(list)

    def first_free(self, start: complex, direction: complex, distance: float, radius: float) -> complex:
        """The first free place along a ray."""
        while obstacle := self._obstacle(start + direction * distance, radius):
            centre = (obstacle[0] - start) / direction  # as seen along the ray
            distance = centre.real + math.sqrt(max(0, (radius + obstacle[1]) ** 2 - centre.imag**2)) + 0.01
        return start + direction * distance

    def take_nearest(self, start: complex, direction: complex, distance: float, radius: float) -> complex:
        """Takes the nearest free place on a fan of rays."""
        free = (self.first_free(start, direction * cmath.rect(1, turn), distance, radius) for turn in _TURNS)
        place = min(free, key=lambda place: abs(place - start))
        self.take(place, radius)
        return place

    def take(self, place: complex, radius: float) -> None:
        for cell in self._touched(place, radius):
            self._cells[cell].append((place, radius))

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
