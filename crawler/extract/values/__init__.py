"""Texts, amounts and dates, fit to store."""
