"""Each kind of table, as a function from results to tables."""
