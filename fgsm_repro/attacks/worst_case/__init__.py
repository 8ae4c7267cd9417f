"""The worst case for each input in the L-infinity norm, as far as a search can find it.

The error that it gives is a lower bound on the true one, and no proof of robustness.
`searches.py` has the two searches, and `strategy.py` decides where to spend them.
"""
