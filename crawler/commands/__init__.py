"""Thin Scrapy commands. A module's name is its command's."""
