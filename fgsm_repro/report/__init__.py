"""From results to verdicts, tables and figures. Nothing here imports torch."""
