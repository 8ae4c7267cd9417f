"""Data sets: the built-in ones, and users' arrays, photos and loaders."""
