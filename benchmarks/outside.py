"""Peers that run outside this Python: Weka, and those in the environment that SQLMINE_PEERS names."""

import os
import subprocess
from math import inf
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import Timing

HERE = Path(__file__).parent
#: Seconds that a peer gets for starting and loading, beyond its patience.
_TO_START = 15


class Fit(NamedTuple):
    """The answer in a learner's `Timing`."""

    accuracy: float
    rules: float


def weka(folder, learner, patience=inf):
    jar = Path("/usr/share/java/weka.jar")
    files = [folder / "training.arff", folder / "testing.arff"]
    return _run(
        jar.exists() and ["java", "-Xmx12g", "-cp", jar, HERE / "Weka.java", *files, learner], patience
    )


def python_peer(name, *paths, patience=inf):
    python = os.environ.get("SQLMINE_PEERS")
    return _run(python and [python, HERE / "python_peers.py", name, *paths], patience)


def _run(command, patience):
    if not command:
        return Timing(fate="absent")
    try:
        limit = patience + _TO_START if patience < inf else None
        done = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=limit)
    except subprocess.TimeoutExpired:
        return Timing(patience, fate="stopped")
    except subprocess.CalledProcessError:
        return Timing(fate="crashed")
    seconds, *answer = map(float, done.stdout.split())
    return Timing(seconds, answer=Fit(*answer))


def write_arff(con, table, everything, path):
    """Labels are numbered, so that none needs quoting."""
    header, cells = ["@relation r"], []
    for number, (name, kind, *_) in enumerate(con.sql(f"DESCRIBE {table}").fetchall()):
        if kind == "VARCHAR" or name == "class":
            labels = f'(SELECT LIST(DISTINCT "{name}" ORDER BY "{name}") FROM {everything} WHERE "{name}" IS NOT NULL)'
            (size,) = con.sql(f"SELECT LEN({labels})").fetchall()[0]
            header.append(f"@attribute a{number} {{{','.join(map(str, range(1, size + 1)))}}}")
            cells.append(f'LIST_POSITION({labels}, "{name}")')
        else:
            header.append(f"@attribute a{number} numeric")
            cells.append(f'"{name}"')
    con.sql(f"SELECT {', '.join(cells)} FROM {table}").write_csv(str(path), header=False, na_rep="?")
    path.write_text("\n".join([*header, "@data", path.read_text()]))
