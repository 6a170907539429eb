"""Which units are neighbors."""
