"""A user's list as `match` reads it, and a copy of it with the addresses filled in."""
