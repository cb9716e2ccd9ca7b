"""A run's end: its outcome, its totals, the products that it lost, and what the next run may skip."""
