"""The `vmb` command."""

VERSION = "1.0"  # as in configure.ac
