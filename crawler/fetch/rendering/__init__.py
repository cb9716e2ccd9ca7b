"""Runs a fetched page's scripts in a browser. Playwright is imported only once a page needs it."""
