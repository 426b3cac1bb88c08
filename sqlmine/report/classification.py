"""What a report shows of models, their evaluations, and bins."""

from collections.abc import Iterator

from sqlmine.report.drawing import AMBER, BLUE, figure, heatmap, hover, rows_down, stacked_bars, ticks
from sqlmine.report.published import Reportable
from sqlmine.report.sections import Chart, Listing, Record, Rows
from sqlmine.report.values import readable

_BARS, _CLASSES = 30, 30


def model(result: Reportable) -> Iterator[Chart | Listing]:
    rows, is_vote = Rows.of(result, "rules"), result.run.summary["is_vote"]
    first = rows.records[:_BARS]
    drawn = stacked_bars(
        [f"{rule['rule_id']}. {readable(rule['prediction'])}" for rule in first],
        "Training rows",
        ("Right", BLUE, [rule["correct"] for rule in first]),
        ("Wrong", AMBER, [rule["covered"] - rule["correct"] for rule in first]),
        hovertext=[hover(rule["rule"]) for rule in first],
        hoverinfo="text+x",
    )
    how = (
        "Every rule that matches a row has a vote."
        if is_vote
        else "The first rule that matches a row decides."
    )
    more = f" These are the first {_BARS}." if rows.total > _BARS else ""
    yield Chart("coverage", "What each rule covers", how + more, drawn, is_wide=True)

    def sentence(rule: Record) -> str:
        verb = "matches" if is_vote and rule["size"] else "decides"
        right = f"{rule['correct']:,} are {readable(rule['prediction'])}"
        return f"It {verb} {rule['covered']:,} training rows, of which {right}."

    yield Listing(
        "Rules", rows, ["rule", "position", "covered", "correct", "accuracy"], sentence, ["covered"]
    )


def evaluation(result: Reportable) -> Iterator[Chart | Listing]:
    rows = Rows.of(result, "classes")
    classes = [each["class"] for each in sorted(rows.records, key=lambda each: -each["actual"])[:_CLASSES]]
    counts = {(actual, predicted): count for actual, predicted, count in result.rows("confusion")[1]}
    matrix = [[counts.get((actual, predicted), 0) for predicted in classes] for actual in classes]
    cells = heatmap(matrix, ["#f5f8fb", BLUE], texttemplate="%{z:,}", hoverinfo="z")
    drawn = figure(
        cells,
        x="Predicted",
        y="Actual",
        xaxis=ticks(classes, 18),
        **rows_down(classes, 18) | {"height": 180 + 36 * len(classes)},
    )
    more = f" These are the {_CLASSES} commonest classes." if rows.total > _CLASSES else ""
    yield Chart("confusion", "Confusion matrix", f"Right answers lie on the diagonal.{more}", drawn)
    yield Listing("Classes", rows, result.preview(0)[0])


def bins(result: Reportable) -> Iterator[Chart | Listing]:
    yield Listing(
        "Bins", Rows.of(result, "bins"), ["attribute", "bin", "label", "lower_bound", "upper_bound", "count"]
    )
