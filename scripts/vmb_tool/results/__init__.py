"""Reads result sets and computes with them."""
