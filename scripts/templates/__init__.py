"""Builds the templates that `footlight pack` joins to a game, and the authors' archives."""
