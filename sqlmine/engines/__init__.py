"""The seam between the miners and the databases: queries, engines, scratch tables, publishing."""
