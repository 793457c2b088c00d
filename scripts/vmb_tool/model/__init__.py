"""What the other layers talk about."""
