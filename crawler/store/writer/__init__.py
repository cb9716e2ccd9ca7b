"""The one process that moves a job's records from Redis into its database."""
