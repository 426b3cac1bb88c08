"""Which answers go together in a survey of 20 questions? The 500 respondents are made up from a seed.

Questions 1 to 4 follow one attitude, questions 5 to 8 another, and the rest are noise.
"""

import random

import pandas as pd

import sqlmine

chance = random.Random(1)


def respondent():
    attitudes = [chance.gauss(0, 1)] * 4 + [chance.gauss(0, 1)] * 4 + [chance.gauss(0, 1) for _ in range(12)]
    return {
        f"q{n}": min(max(round(3 + each + chance.gauss(0, 0.5)), 1), 5) for n, each in enumerate(attitudes, 1)
    }


survey = pd.DataFrame(respondent() for _ in range(500))
answers = sqlmine.discretize(survey, bins=[3, 4], labels=["disagree", "neutral", "agree"]).apply(survey)
print(sqlmine.association_rules(answers, shape="wide", min_support=0.1, max_length=2, max_p=0.01))
print(sqlmine.ripper(answers, target="q1"))
