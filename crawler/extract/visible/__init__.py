"""The page as a visitor sees it: its text in order, its parts, and the prices that it prints."""
