"""Which trainings are needed, where they run, and where their models are kept."""
