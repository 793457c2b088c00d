"""The rows of the matrix, by kind of program."""
