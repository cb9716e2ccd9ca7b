"""What a fetch says of a product, and each job's prices with their history."""
