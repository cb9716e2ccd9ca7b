"""Assembles the Lua scripts: a verb's file, the shared files that it names, and the key names."""

import hashlib
import re
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import NamedTuple

from crawler.frontier import keys

_USE = re.compile(r"^--use (\w+)$", re.MULTILINE)
_PRELUDE = f"""
local input = cmsgpack.unpack(ARGV[1])
local job, run = input.job, input.run
local FORMAT = {keys.FORMAT}
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
"""


class Script(NamedTuple):
    source: str
    sha: str


@cache
def script(verb: str) -> Script:
    shebang, _, body = _read(verb).partition("\n")
    body = _with_shared(body, set())
    key_functions = map(_key_function, sorted(set(re.findall(r"\b(\w+)_key\(", body))))
    source = "\n".join([shebang, _PRELUDE, *key_functions, body])
    return Script(source, hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest())


def _read(name: str) -> str:
    return files("crawler.frontier").joinpath(f"lua/{name}.lua").read_text("utf-8")


def _with_shared(body: str, included: set[str]) -> str:
    def include(match: re.Match[str]) -> str:
        if match[1] in included:
            return ""
        included.add(match[1])
        return _with_shared(_read(f"shared/{match[1]}"), included)

    return _USE.sub(include, body)


def _key_function(name: str) -> str:
    """Lua for one template of keys.py. `job` and `run` come from the prelude, the rest are parameters."""
    parts = list(Formatter().parse(getattr(keys, name.upper())))
    parameters = [field for _, field, _, _ in parts if field and field not in ("job", "run")]
    pieces = [piece for text, field, _, _ in parts for piece in (repr(text), field) if piece]
    return f"local function {name}_key({', '.join(parameters)}) return {' .. '.join(pieces)} end"
