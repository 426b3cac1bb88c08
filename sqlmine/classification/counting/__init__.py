"""The one way in which searches for rules count: many partial rules at once, in one statement."""
