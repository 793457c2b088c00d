"""The `vmb` command."""
