"""Tables, plots, HTML and the terminal. Nothing here imports torch."""
