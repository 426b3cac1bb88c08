"""Run every benchmark. Words on the command line keep only the jobs whose names hold one of them."""

from benchmarks import classifiers, decisions, engines, features, itemsets, limits, rough

if __name__ == "__main__":
    for module in (itemsets, decisions, classifiers, rough, engines, features, limits):
        print(f"\n## {module.__doc__}\n")
        module.main()
