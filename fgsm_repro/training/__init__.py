"""One training loop, with its objectives, optimisers, schedules and steps."""
