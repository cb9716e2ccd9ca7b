"""What a run amounts to: how it ended, what it stored, what it has lost and what the next may skip."""
