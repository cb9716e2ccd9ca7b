"""Connects the components to Scrapy: this project's settings, and those of a project that moves over."""
