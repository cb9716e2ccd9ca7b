"""Grows and shrinks a job's workers on scrapyd servers."""
