"""A response's trip to the process pool, where it is read, and back."""
