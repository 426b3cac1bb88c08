"""The results of `approximations` and `reducts`."""

from typing import ClassVar

from sqlmine.errors import counted, listing
from sqlmine.results.handle import TableAsFrame
from sqlmine.results.result import Result


class Approximations(Result):
    main = "classes"
    orders: ClassVar = {"classes": ["class"], "blocks": ["-block_size", "block_id"]}
    blocks = TableAsFrame()
    classes = TableAsFrame()

    @property
    def dependency(self) -> float:
        """The share of the rows that are in some class's lower approximation."""
        return float(self.run.summary["dependency"])

    def title(self) -> str:
        return (
            f"{counted(self.run.summary['blocks'], 'block')}; the dependency degree is {self.dependency:.4g}"
        )


class Reducts(Result):
    main = "reducts"
    orders: ClassVar = {
        "reducts": ["reduct_id"],
        "attributes": ["-is_core", "-share", "attribute"],
        "classes": ["class"],
        "trace": ["test_id"],
    }
    reducts = TableAsFrame()
    attributes = TableAsFrame()
    trace = TableAsFrame()

    @property
    def core(self) -> list[str]:
        """The attributes that are in every reduct, listed or not."""
        return list(self.run.summary["core"])

    @property
    def is_partial(self) -> bool:
        """Whether only some of the reducts were asked for."""
        return bool(self.run.summary["is_partial"])

    def title(self) -> str:
        found = counted(
            self.run.summary["reducts"], "reduct" if "target" in self.run.parameters else "minimal key"
        )
        core = listing(self.core, most=3) if self.core else "empty"
        return f"{found}{' (a partial list)' if self.is_partial else ''}; the core is {core}"
