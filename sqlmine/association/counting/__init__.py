"""Support counting, over a database that shrinks at each level. docs/architecture.md has the plan."""
