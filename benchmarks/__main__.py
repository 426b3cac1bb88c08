"""Run every benchmark, or with --quick a few of each kind. See choice.py."""

from benchmarks import (
    classifiers,
    decisions,
    engines,
    evidence,
    features,
    itemsets,
    learners,
    limits,
    rough,
    streams,
)

if __name__ == "__main__":
    for module in (
        itemsets,
        decisions,
        evidence,
        engines,
        streams,
        limits,
        features,
        rough,
        classifiers,
        learners,
    ):
        print(f"\n## {module.__doc__}")
        module.main()
