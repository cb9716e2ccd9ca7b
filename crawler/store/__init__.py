"""Where records end up: SQLite, PostgreSQL or MongoDB behind one `Store`."""

from crawler.store.backend import StoreUnavailable
from crawler.store.batch import Rejected
from crawler.store.location import describe
from crawler.store.report import Report, Short
from crawler.store.store import Store, open_store

__all__ = ["Rejected", "Report", "Short", "Store", "StoreUnavailable", "describe", "open_store"]
