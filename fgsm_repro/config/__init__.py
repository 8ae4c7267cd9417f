"""Experiments as data: their schema, and how files and overrides become one."""
