"""Users' own and pretrained models.

One rule holds throughout. Each reading of a model can be stated. One that is not stated is inferred
only where it alone fits, and is otherwise refused with the option that settles it.
"""
