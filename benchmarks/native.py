"""The peers' routes from a DuckDB table `lines` to a table `peer(items, count)`.

The tuned routes are the quickest that we found: DuckDB codes the items and gathers the baskets,
Arrow carries them both ways, and Python's garbage collector is off. The plain routes are what the
peers' own documentation leads to: export the user's values, and let the miner do the rest.
"""

import gc

import numpy as np
import pyarrow as pa


def pyfim(con, algorithm, support, max_length):
    import fim

    gc.disable()
    baskets = export(con).to_pylist()
    least = -(-len(baskets) * support.numerator // support.denominator)
    found = getattr(fim, algorithm)(baskets, supp=-least, zmax=max_length or -1, report="a")
    codes = pa.array([codes for codes, _ in found], pa.list_(pa.int32()))
    put_back(con, codes, pa.array([count for _, count in found], pa.int64()))


def rusket(con, algorithm, support, max_length):
    import rusket

    matrix = as_matrix(export(con))
    found = rusket.mine(
        matrix, min_support=float(support), max_len=max_length, method=algorithm, use_colnames=False
    )
    put_back(con, pa.array(found["itemsets"]), counts_of(found, matrix.shape[0]))


def plain_pyfim(con, algorithm, support, max_length):
    import fim

    baskets = [items for (items,) in con.sql("SELECT LIST(item) FROM lines GROUP BY basket").fetchall()]
    least = -(-len(baskets) * support.numerator // support.denominator)
    found = getattr(fim, algorithm)(baskets, supp=-least, zmax=max_length or -1, report="a")
    _store(con, pa.array([items for items, _ in found]), pa.array([count for _, count in found]))


def plain_rusket(con, algorithm, support, max_length):
    import rusket

    baskets = rusket.from_transactions(con.sql("FROM lines").df(), "basket", "item")
    found = rusket.mine(baskets, min_support=float(support), max_len=max_length, method=algorithm)
    _store(con, pa.array(found["itemsets"]), counts_of(found, len(baskets)))


def mlxtend(con, algorithm, support, max_length):
    import pandas as pd
    from mlxtend import frequent_patterns

    matrix = as_matrix(export(con))
    frame = pd.DataFrame.sparse.from_spmatrix(matrix).astype(pd.SparseDtype(bool, False))
    found = getattr(frequent_patterns, algorithm)(frame, min_support=float(support), max_len=max_length)
    codes = pa.array([list(codes) for codes in found["itemsets"]], pa.list_(pa.int32()))
    put_back(con, codes, counts_of(found, matrix.shape[0]))


def export(con, order=""):
    con.execute("""
        CREATE OR REPLACE TEMP TABLE codes AS
        SELECT item, CAST(ROW_NUMBER() OVER () - 1 AS INT) AS code FROM (SELECT DISTINCT item FROM lines)
    """).fetchall()
    gathered = con.sql(
        f"SELECT LIST(code) AS codes FROM lines JOIN codes USING (item) GROUP BY basket {order}"
    )
    return gathered.to_arrow_table()["codes"].combine_chunks()


def as_matrix(baskets):
    from scipy.sparse import csr_matrix

    codes, offsets = (np.array(part) for part in (baskets.flatten(), baskets.offsets))
    matrix = csr_matrix((np.ones(len(codes), bool), codes, offsets - offsets[0]))
    matrix.sum_duplicates()
    return matrix


def decoded(con, codes):
    values = con.sql("SELECT item FROM codes ORDER BY code").to_arrow_table()["item"].combine_chunks()
    return pa.ListArray.from_arrays(codes.offsets, values.take(codes.values))


def counts_of(found, baskets):
    return pa.array(np.rint(found["support"].to_numpy() * baskets).astype(np.int64))


def put_back(con, codes, counts):
    _store(con, decoded(con, codes), counts)


def _store(con, items, counts):
    con.register("found", pa.table({"items": items, "count": counts}))
    kind = con.sql("SELECT item FROM lines").types[0]
    con.execute(
        f"CREATE OR REPLACE TABLE peer AS SELECT LIST_SORT(items::{kind}[]) AS items, count FROM found"
    ).fetchall()
