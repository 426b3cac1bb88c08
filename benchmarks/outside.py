"""Peers that run outside this Python: Weka, and those in the environment that SQLMINE_PEERS names."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent


class Fit(NamedTuple):
    seconds: float
    accuracy: float
    rules: float


def weka(folder, learners, patience=None):
    java = ["java", "-Xmx12g", "-cp", "/usr/share/java/weka.jar", HERE / "Weka.java"]
    return _run([*java, folder / "training.arff", folder / "testing.arff", *learners], patience)


def python_peer(name, *paths, patience=None):
    python = os.environ.get("SQLMINE_PEERS")
    return python and next(iter(_run([python, HERE / "python_peers.py", name, *paths], patience)), None)


def _run(command, patience):
    """Nothing, if it outlasts `patience` seconds."""
    try:
        printed = subprocess.run(
            command, check=True, stdout=subprocess.PIPE, text=True, timeout=patience
        ).stdout
    except subprocess.TimeoutExpired:
        return []
    return [Fit(*map(float, line.split())) for line in printed.splitlines()]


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
