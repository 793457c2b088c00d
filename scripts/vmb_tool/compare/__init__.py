"""`vmb compare`: two result sets, row by row."""
