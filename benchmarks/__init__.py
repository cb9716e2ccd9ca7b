"""Measures speed, scale and politeness on the demo shop: `python -m benchmarks --help`. Linux only."""
