"""The rule list that every learner makes: its conditions, text, SQL, scoring and checks."""
