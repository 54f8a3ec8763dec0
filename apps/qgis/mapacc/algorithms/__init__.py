"""An algorithm for each command."""
