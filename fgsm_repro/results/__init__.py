"""A result's schema and statistics, its verdicts, and where it is written. No torch is used."""
