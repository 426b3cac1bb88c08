"""Rule classifiers: one model, and the learners that make it."""
