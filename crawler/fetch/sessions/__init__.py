"""Cookies that belong to the run: kept in Redis, shared by all workers, and there after a restart."""
