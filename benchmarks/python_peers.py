"""Run one Python peer on Parquet files, and print its seconds, accuracy and rules.

These peers need pandas 2, so they live in their own environment: see docs/benchmarks.md.
"""

import sys
import time

import pandas as pd


def orange_cn2(training, testing):
    from Orange.classification import CN2Learner
    from Orange.data import Domain, table_from_frame

    both = pd.concat([training, testing], ignore_index=True)
    table = table_from_frame(both.astype(dict.fromkeys([*both.select_dtypes(object), "class"], "category")))
    table = table.transform(Domain(table.domain.attributes[:-1], table.domain.attributes[-1]))
    started = time.perf_counter()
    model = CN2Learner()(table[: len(training)])
    seconds, held_out = time.perf_counter() - started, table[len(training) :]
    return seconds, 100 * (model(held_out) == held_out.Y).mean(), len(model.rule_list)


def wittgenstein(training, testing):
    from wittgenstein import RIPPER

    rare = training["class"].value_counts().idxmin()
    model = RIPPER(random_state=1)
    started = time.perf_counter()
    model.fit(training, class_feat="class", pos_class=rare)
    seconds, predicted = time.perf_counter() - started, model.predict(testing.drop(columns="class"))
    return seconds, 100 * ((testing["class"] == rare) == predicted).mean(), len(model.ruleset_) + 1


def desbordante_hyfd(training):
    import desbordante

    started, algorithm = time.perf_counter(), desbordante.fd.algorithms.HyFD()
    algorithm.load_data(table=training.astype(str))
    algorithm.execute()
    return time.perf_counter() - started, 0, len(algorithm.get_fds())


if __name__ == "__main__":
    print(*globals()[sys.argv[1]](*map(pd.read_parquet, sys.argv[2:])))
