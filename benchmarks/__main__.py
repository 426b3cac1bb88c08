"""Run every benchmark, or with --quick a few of each kind. See choice.py."""

from benchmarks import classifiers, decisions, engines, features, itemsets, limits, rough

if __name__ == "__main__":
    for module in (itemsets, decisions, engines, limits, features, rough, classifiers):
        print(f"\n## {module.__doc__}")
        module.main()
