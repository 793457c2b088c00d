"""Names the nodes and links that are slow, or that corrupt data."""
