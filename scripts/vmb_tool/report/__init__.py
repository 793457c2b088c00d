"""`vmb report`: pages, plots and tables."""
