"""Which jobs to run. Words on the command line keep only those whose names hold one of them."""

import sys

IS_QUICK = "--quick" in sys.argv
#: All the large itemset jobs, and one or two of each other kind but Spark's, which would take minutes.
_QUICK_WORDS = [
    *("large ", "small groceries", "small retail", "small chess", "long households, pairs", "groups", "sums"),
    *("PostgreSQL T10I4", "accuracy iris", "accuracy vote", "adult ripper", "adult cn2", "reducts letter"),
    *("`frequent_itemsets`, CSV", "`predict`", "Complete Journey by household", "same 45 items"),
]
_WORDS = [word for word in sys.argv[1:] if word != "--quick"] or _QUICK_WORDS * IS_QUICK


def is_chosen(name):
    return not _WORDS or any(word in name for word in _WORDS)


def chosen(jobs):
    return [job for job in jobs if is_chosen(job.name)]
