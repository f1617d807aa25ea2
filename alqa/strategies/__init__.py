"""Query strategies: evidence in, row numbers out. Nothing here knows a model or a file format."""
