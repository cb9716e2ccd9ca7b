"""The word lists that patterns are built from: one file for each language, and `markup.toml`.

A list is named `table.key`, and holds the entries of every file. Pages often declare the wrong language, or
mix several, so a pattern takes all of them. `en.toml` and `markup.toml` say what each list is for.
"""

import tomllib
from functools import cache, lru_cache
from importlib.resources import files

# These go first, so that an entry of theirs wins over a translation that begins alike.
_FIRST = ("markup", "en")


def any_word(*lists: str) -> str:
    """A pattern for any one entry of these lists."""
    entries = dict.fromkeys(entry for name in lists for entry in word_list(name))
    return f"(?:{'|'.join(entries)})"


@lru_cache(maxsize=1024)
def word_list(name: str, *, language: str | None = None) -> tuple[str, ...]:
    """A list's entries in every file, or in the file of one language tag, such as `de` or `pt-BR`."""
    by_file = _lists()[name]
    if language is not None:
        return tuple(by_file.get(language.replace("_", "-").partition("-")[0].lower(), ()))
    return tuple(dict.fromkeys(entry for entries in by_file.values() for entry in entries))


@cache
def _lists() -> dict[str, dict[str, list[str]]]:
    """Each list's entries, by the file that they come from."""
    folder = files(__name__)
    stems = sorted(
        each.name.removesuffix(".toml") for each in folder.iterdir() if each.name.endswith(".toml")
    )
    lists: dict[str, dict[str, list[str]]] = {}
    for stem in dict.fromkeys((*_FIRST, *stems)):
        for table, keys in tomllib.loads((folder / f"{stem}.toml").read_text("utf-8-sig")).items():
            for key, entries in keys.items():
                lists.setdefault(f"{table}.{key}", {})[stem] = entries
    return lists
