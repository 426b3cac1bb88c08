"""Small decision tables: two from textbooks, and made-up ones from a seed."""

from random import Random

import numpy as np
import pandas as pd


def table(names, *rows):
    return pd.DataFrame([row.split() for row in rows], columns=names.split())


# J. R. Quinlan (1986)
WEATHER = table(
    "outlook temperature humidity windy play",
    "sunny hot high F no",
    "sunny hot high T no",
    "overcast hot high F yes",
    "rainy mild high F yes",
    "rainy cool normal F yes",
    "rainy cool normal T no",
    "overcast cool normal T yes",
    "sunny mild high F no",
    "sunny cool normal F yes",
    "rainy mild normal F yes",
    "sunny mild normal T yes",
    "overcast mild high T yes",
    "overcast hot normal F yes",
    "rainy mild high T no",
)
# Hanamura (2017), after Tsumoto
PATIENTS = table(
    "age sex disease symptom smoking stay",
    "20-29 female chronic mild no medium",
    "20-29 male chronic mild yes long",
    "20-29 male fever severe-chronic no long",
    "10-19 male fever severe-chronic no long",
    "20-29 female chronic severe-acute no short",
    "10-19 male typhoid severe-acute no short",
)
PLANTED_COLUMNS = {"x": "DOUBLE", "n": "INT", "colour": "TEXT", "flag": "BOOLEAN", "y": "TEXT"}


def planted(rows, seed=1, noise=0.0, missing=0.0):
    """`y` is 'a' if x > 0.65 and colour is red, else 'b' if n <= 2, else 'c'."""
    chance, made = Random(seed), []
    for _ in range(rows):
        x = round(chance.random(), 4)
        n = chance.randrange(10)
        colour = chance.choice(["red", "green", "blue"])
        y = "a" if x > 0.65 and colour == "red" else "b" if n <= 2 else "c"
        cells = (
            None if chance.random() < missing else cell for cell in (x, n, colour, chance.random() < 0.5)
        )
        made.append((*cells, chance.choice("abc") if chance.random() < noise else y))
    return made


def planted_frame(rows, **options):
    return pd.DataFrame(planted(rows, **options), columns=list(PLANTED_COLUMNS))


def rules_of(model):
    """Each rule as its conditions in any order, and its class."""
    found = model.rule_list
    return [(set(map(str, rule.conditions)), found.classes[rule.label]) for rule in found.rules]


def numbered(db, name="t", rows=210):
    """A row number `n`; `k`, which settles the class `y`; and baskets `b` of two of five items `sku`."""
    columns = {"n": "INT", "k": "INT", "y": "TEXT", "b": "INT", "sku": "INT"}
    return db.create(name, columns, [(n, n % 3, f"c{n % 3}", n - n % 2, 100 + n % 5) for n in range(rows)])


def left_out(result):
    return [note.split("'")[1] for note in result.run.notes if note.startswith("Left out")]


def noisy(rows, noise, seed=1):
    """Made up: two columns matter, and `noise` is the share of the classes that are flipped."""
    chance = np.random.default_rng(seed)
    made = pd.DataFrame(
        {name: chance.random(rows) for name in "xyz"}
        | {name: chance.choice([*"pqrst"], rows) for name in "abc"}
    )
    return made.assign(bad=((made.x > 0.4) & made.a.isin(["p", "s"])) ^ (chance.random(rows) < noise))
