"""What the report of each tool shows."""
