"""One training loop, with its objectives, update rule and fast step."""
