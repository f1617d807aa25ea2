"""Which code computed a result: the versions of alqa's parts, and any edits to them."""
