"""A short look at a shop that stores nothing, for `preview`, `teach`, `rules` and `extract`."""
