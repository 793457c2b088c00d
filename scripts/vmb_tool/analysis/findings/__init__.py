"""From the failures of a check to its findings."""
