"""The tables as users read them: as rows, in the dashboard and as DataFrames."""
