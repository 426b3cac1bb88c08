import sqlmine


def model(dbt, session):
    """Without `into` the results are temporary, and dbt owns the table that it makes of them."""
    lines = dbt.ref("order_lines")
    result = sqlmine.association_rules(lines, con=session, basket="order_id", item="sku", min_support=0.05)
    return session.sql(f"SELECT * FROM {result.tables['rules']}")
