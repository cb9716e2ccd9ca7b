"""Gives each of several askers one of its choices, and no choice to two."""


def assign(place: int, choices: dict[int, list[str]], taken: dict[str, int]) -> None:
    """Gives a sighting a review, moving others to their next choices if that frees one (an augmenting path).

    First come, first served would let a vague sighting take the only review that fits another.
    """
    wanted_by: dict[str, tuple[int, str | None]] = {}  # id -> who would take it, and what they would give up
    queue: list[tuple[int, str | None]] = [(place, None)]
    for asker, held in queue:
        for choice in choices.get(asker, ()):
            if choice in wanted_by:
                continue
            wanted_by[choice] = (asker, held)
            if choice in taken:
                queue.append((taken[choice], choice))
                continue
            free: str | None = choice
            while free:
                taken[free], free = wanted_by[free]
            return
