"""Numbers as labelled bins."""
