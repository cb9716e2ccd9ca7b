"""What a price watch makes of the stored data: a comparison of shops, alerts and a report."""
