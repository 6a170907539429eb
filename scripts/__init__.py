"""Tools for working on the plugin. None of them is in its zip."""
