"""Sets two sides against each other, row by row."""
