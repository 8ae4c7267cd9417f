"""Attacks: pure functions of a model, images and labels."""
