"""`make bench`: the product beside the alternatives, in one run and on the same threads."""
