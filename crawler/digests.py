"""Short, stable names for values, for use in keys."""

from hashlib import blake2b


def digest_of(*parts: object, size: int = 8) -> str:
    """In hex. Stored jobs and caches hold these, so the way that they are made must not change."""
    return blake2b(repr(parts).encode(), digest_size=size).hexdigest()
