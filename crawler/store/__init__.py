"""Where records end up: SQLite, PostgreSQL or MongoDB behind one `Store`."""

from crawler.store.backends.backend import StoreUnavailable
from crawler.store.backends.location import describe
from crawler.store.runs.report import Report, Short
from crawler.store.store import Store, open_store
from crawler.store.writer.batch import Rejected

__all__ = ["Rejected", "Report", "Short", "Store", "StoreUnavailable", "describe", "open_store"]
