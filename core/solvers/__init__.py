"""Methods that partition units into regions. `registry` lists them."""
