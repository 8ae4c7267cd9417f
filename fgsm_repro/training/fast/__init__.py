"""Fast paths for the project's own nets. The tests hold each to the general step."""
