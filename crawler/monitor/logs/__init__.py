"""The fleet's warnings and errors in one place, and log lines as JSON."""
