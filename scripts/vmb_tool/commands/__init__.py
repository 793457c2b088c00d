"""One module for each command, with its SUMMARY, `add_options` and `run`."""
