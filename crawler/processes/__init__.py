"""Child processes: the pool that reads pages, and how a child is tied to its parent."""
