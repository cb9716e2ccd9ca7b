"""Texts and amounts, fit to store."""
