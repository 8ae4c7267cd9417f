"""Attacks: functions of a model, inputs and labels. `fgsm.py` is the paper's own."""
