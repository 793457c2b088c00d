"""Words, tables, pages, plots and files for other programs."""
