"""What people have labelled: the ledger of items, their duplicates, and agreement."""
