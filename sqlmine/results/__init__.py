"""Starting and publishing a run, and the one handle on the tables that it published."""
