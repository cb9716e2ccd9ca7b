"""Scrapy's stats, which otherwise check for a deprecated argument at every access to an attribute."""

from scrapy.statscollectors import MemoryStatsCollector


class Stats(MemoryStatsCollector):
    __getattribute__ = object.__getattribute__
