"""Papers that are invented, misattributed or retracted."""
