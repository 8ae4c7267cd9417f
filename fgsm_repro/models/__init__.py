"""Classifiers, as plain `nn.Module`s."""
