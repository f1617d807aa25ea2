"""Reading what users hand over, and writing batches and tables, in every format."""
