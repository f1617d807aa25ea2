"""One round, written once: score the pool, select a batch, have it labelled, train."""
