"""From a config to a result: planning, the model store and launching."""
