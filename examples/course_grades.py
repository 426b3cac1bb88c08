"""Which grades go together? Usage: course_grades.py [student-mat.csv]

Without a file, the marks of 328 students in 8 courses are made up from a seed. The file holds real marks, out
of 20, for three terms: P. Cortez and A. Silva (2008), "Student Performance" in the UCI Machine Learning Repository.
"""

import random
import sys

import duckdb

import sqlmine

con = duckdb.connect()
if sys.argv[1:]:
    con.read_csv(sys.argv[1]).create("students")
    con.execute("""CREATE TABLE marks AS
        UNPIVOT (
            SELECT rowid AS student, sex AS cohort, age, 5 * G1::INT AS G1, 5 * G2::INT AS G2, 5 * G3 AS G3
            FROM students
        )
        ON G1, G2, G3 INTO NAME course VALUE score""").fetchall()
    cuts = [50, 60, 70, 80]
else:
    chance, cuts = random.Random(1), [60, 70, 80, 90]
    means = {
        "algebra": 74,
        "calculus": 72,
        "circuits": 76,
        "signals": 75,
        "physics": 73,
        "english": 84,
        "sport": 85,
        "history": 83,
    }
    talents = [chance.gauss(0, 6) for _ in range(328)]
    rows = [
        (
            student,
            2025 + student % 2,
            f"room {chance.randint(1, 9)}",
            course,
            round(mean + (talent if mean < 80 else 0) + chance.gauss(0, 4)),
        )
        for student, talent in enumerate(talents)
        for course, mean in means.items()
    ]
    con.execute("CREATE TABLE marks (student INT, cohort INT, room TEXT, course TEXT, score INT)").fetchall()
    con.executemany("INSERT INTO marks VALUES (?, ?, ?, ?, ?)", rows).fetchall()

needed = "SELECT student, cohort, course, score FROM marks"
graded = sqlmine.discretize(needed, con=con, columns="score", bins=cuts, labels="EDCBA").apply(needed)
students = {"basket": "student", "item": ["course", "score"]}
strong = {
    "min_support": 0.18,
    "min_confidence": 0.2,
    "min_lift": 1,
    "interest": "cosine",
    "min_interest": 0.5,
}
print(sqlmine.association_rules(graded, **students, **strong))

for interest, least in {"cosine": [0.5, 0.6, 0.7], "conviction": [1, 1.2, 1.5]}.items():
    print(
        sqlmine.sweep(
            graded,
            **students,
            min_support=[0.1, 0.18],
            min_confidence=0.2,
            interest=interest,
            min_interest=least,
        )
    )
for measure in ("support", "confidence", "lift", "cosine", "conviction"):
    print(
        f"\nTop five by {measure}",
        sqlmine.association_rules(graded, **students, **strong, top=5, rank_by=measure),
        sep="\n",
    )
print(
    "\nBy cohort",
    sqlmine.association_rules(graded, **students, **strong, by="cohort", top=3, rank_by="lift"),
    sep="\n",
)
