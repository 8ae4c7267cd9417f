"""Reproduces "Explaining and Harnessing Adversarial Examples" (Goodfellow et al., ICLR 2015)."""

__version__ = "0.4.5"
