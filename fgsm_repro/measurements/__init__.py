"""What is measured on a model.

Each kind in `config/measurements.py` has the module of its name here, with a function
`measure(settings, subject, context)` that returns rows.
"""
