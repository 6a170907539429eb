"""Measures of a clustering, one family per module."""
