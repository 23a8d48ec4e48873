"""Reading Apple Mail's store. Nothing here writes to it, or knows of the index."""
