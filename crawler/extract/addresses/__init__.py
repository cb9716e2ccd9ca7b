"""What a shop's URLs say of their pages."""
