"""Stored models are named by a hash that includes this. Raise it when training's output changes.

`tests/test_trainer_version.py` fails until you do.
"""

TRAINER_VERSION = 1
