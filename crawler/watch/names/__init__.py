"""Products' names: what each says, how alike two are, and whether they contradict each other."""
