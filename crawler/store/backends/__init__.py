"""How each database is opened, migrated and written. What to write is decided elsewhere, once for all."""
