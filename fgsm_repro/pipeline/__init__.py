"""The one pipeline: a config, its models, their measurements, and a result.

`run`, `attack`, `examine`, `verify` and the API each write a config, and hand it to `Runner`.
"""
