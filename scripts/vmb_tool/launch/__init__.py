"""Finds the programs, launches them under supervision and keeps what they leave."""
