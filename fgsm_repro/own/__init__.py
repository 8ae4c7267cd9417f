"""The paper's tests on your own model, data and photos."""
