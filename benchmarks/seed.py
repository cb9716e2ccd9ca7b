"""`scrapy seed --file` streams: its memory does not grow with the file."""

from collections.abc import Iterator

from benchmarks.figures import Figure, Plan
from benchmarks.sandbox import SCRAPY, sandbox

_FLAT = 1.2


def measure(plan: Plan) -> Iterator[Figure]:
    peaks = []
    for size in (plan.scaled(10_000), plan.scaled(1_000_000, 2)):
        with sandbox() as box:
            box.start_redis()  # not the private one, which would count as the command's own memory
            with (box.folder / "urls.txt").open("w") as file:
                file.writelines(f"https://shop.example/products/phone-{number}\n" for number in range(size))
            usage = box.meter(*SCRAPY, "seed", "--file", file.name, "--stage", "product")
            queued = box.cli.status()["waiting"]
            assert queued == size, f"{queued:,} of {size:,} URLs were queued"
        peaks.append(usage.peak_mb)
        yield Figure(f"Seeding {size:,} URLs: wall time", usage.wall, "s")
        yield Figure(f"Seeding {size:,} URLs: peak memory", usage.peak_mb, "MB")
    yield Figure("Peak memory, long file against short", peaks[1] / peaks[0], "×", at_most=_FLAT)
