"""A search is a generator that yields questions and is sent their answers.

So searches that do not depend on each other run side by side, and each step of them all is one statement.
"""

from collections.abc import Generator, Iterable
from contextlib import ExitStack, closing
from itertools import islice

from sqlmine.classification.counting.questions import Answer, Question, answer
from sqlmine.engines.workspace import Workspace

type Search[Outcome] = Generator[list[Question], list[Answer], Outcome]


def side_by_side[Outcome](searches: Iterable[Search[Outcome]]) -> Search[list[Outcome]]:
    """The outcomes of searches that share their statements."""
    with ExitStack() as stack:
        running = dict(enumerate(stack.enter_context(closing(search)) for search in searches))
        outcomes: dict[int, Outcome] = {}
        sent: dict[int, list[Answer] | None] = dict.fromkeys(running)
        while True:
            asked = {}
            for number, answers in sent.items():
                try:
                    asked[number] = (
                        next(running[number]) if answers is None else running[number].send(answers)
                    )
                except StopIteration as end:
                    outcomes[number] = end.value
            if not asked:
                return [outcomes[number] for number in running]
            answered = iter((yield [question for own in asked.values() for question in own]))
            sent = {number: list(islice(answered, len(own))) for number, own in asked.items()}


def run[Outcome](workspace: Workspace, search: Search[Outcome]) -> Outcome:
    with closing(search):
        try:
            questions = next(search)
            while True:
                questions = search.send(answer(workspace, questions))
        except StopIteration as end:
            outcome: Outcome = end.value
            return outcome
