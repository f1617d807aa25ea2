"""Evidence in, row numbers out. Nothing here knows a model, a text format or a file."""
