"""fleet-crawler: from a shop's search URL to a database of its products and reviews."""

__version__ = "0.1.0"
