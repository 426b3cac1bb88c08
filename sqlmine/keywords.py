"""A public function's keywords, each declared once: its type, default, check and meaning.

The function's signature and `Args`, its command's options and the `parameters` of `_run` all come from that
declaration. Modules that declare keywords import no database library, so that `sqlmine --help` is quick.
"""

from collections.abc import Callable, Sequence
from dataclasses import MISSING, Field, FrozenInstanceError, dataclass, field, fields
from functools import wraps
from inspect import Parameter, Signature, cleandoc
from typing import Any, ClassVar, Literal, NamedTuple, Self, cast, dataclass_transform

from sqlmine.arguments import one_of, whole
from sqlmine.errors import KeywordError, suggest


class About(NamedTuple):
    #: What kind of value it takes, which tells a command how to read it.
    form: Literal["text", "private", "integer", "flag", "switch", "choice", "repeatable", "listed", "pairs"]
    help: str
    #: What stands for the value in a command's help.
    metavar: str | None = None
    choices: Sequence[str] = ()
    check: Callable[[str, Any], object] | None = None


def keyword(default: object, about: About) -> Any:
    return field(default=default, kw_only=True, metadata={About: about})


def about(declared: Field[Any]) -> About:
    return cast(About, declared.metadata[About])


def text(default: object, help: str, metavar: str = "COLUMN") -> Any:
    return keyword(default, About("text", help, metavar))


def private(help: str) -> Any:
    """It may hold a secret, so `_run` does not keep it."""
    return keyword(None, About("private", help, "SOURCE"))


def number(default: object, help: str) -> Any:
    """It stays as it was written, for `arguments.exact` to read."""
    return text(default, help, "NUMBER")


def integer(default: int | None, help: str, *, least: int = 1, or_none: bool = False) -> Any:
    def check(name: str, value: object) -> int | None:
        return None if value is None and or_none else whole(name, value, least=least)

    return keyword(default, About("integer", help, "N", check=check))


def flag(help: str) -> Any:
    return keyword(False, About("flag", help))


def switch(default: bool | None, help: str) -> Any:
    """A flag that can also be turned off."""
    return keyword(default, About("switch", help))


def choice(default: str | None, choices: Sequence[str], help: str, *, also: Sequence[object] = ()) -> Any:
    def check(name: str, value: str) -> str:
        return value if value in also or not (value or default) else one_of(name, value, choices)

    return keyword(default, About("choice", help, choices=choices, check=check))


def repeatable(help: str, metavar: str = "COLUMN") -> Any:
    """One value or several."""
    return keyword(None, About("repeatable", help, metavar))


def listed(default: object, help: str, metavar: str = "A,B,...") -> Any:
    """The same, for values that hold no comma."""
    return keyword(default, About("listed", help, metavar))


def pairs(help: str, metavar: str) -> Any:
    """A dictionary."""
    return keyword(None, About("pairs", help, metavar))


def check_keywords(given: Any) -> None:
    for each in fields(given):
        value, declared = getattr(given, each.name), each.metadata.get(About)
        if declared and declared.check and (value is not None or each.default is not None):
            vars(given)[each.name] = declared.check(each.name, value)


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
class Keywords:
    """Each subclass is a frozen dataclass of the fields above, which are checked as it is made.

    They share these methods, since generating their own would slow the start of every command.
    """

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would slowly work one out
        dataclass(init=False, repr=False, eq=False, kw_only=True)(cls)  # a repr would show passwords

    def __init__(self, *arguments: Any, **given: Any) -> None:
        bound = self.signature().bind(*arguments, **given)
        bound.apply_defaults()
        vars(self).update(bound.arguments)
        check_keywords(self)

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(name)

    @classmethod
    def signature(cls) -> Signature:
        return Signature(list(map(_parameter, fields(cls))))

    @classmethod
    def keywords(cls) -> list[str]:
        return [each.name for each in fields(cls)]

    @classmethod
    def of(cls, function: str, /, *arguments: Any, **given: Any) -> Self:
        for unknown in sorted(given.keys() - cls.keywords()):
            raise KeywordError(f"`{function}` has no argument {unknown!r}.{suggest(unknown, cls.keywords())}")
        try:
            return cls(*arguments, **given)
        except TypeError as error:
            raise KeywordError(f"{function}() {error}") from None

    def narrowed[Checked](self, to: type[Checked]) -> Checked:
        """The keywords of one of its base classes, for the step that needs no others."""
        return to(**{each.name: getattr(self, each.name) for each in fields(cast(Any, to))})

    def recorded(self) -> dict[str, Any]:
        """The `parameters` of `_run`."""
        kept = {each.name: getattr(self, each.name) for each in fields(self) if about(each).form != "private"}
        return {name: value for name, value in kept.items() if value is not None}


class Call(Keywords):
    """What every function that publishes tables takes."""

    source: object = field(
        kw_only=False,
        metadata={
            About: About(
                "private",
                "A table's name, a SELECT, a file's path, a DataFrame, an Arrow stream or a list of baskets.",
            )
        },
    )
    con: object = private("The database to work in. Left out: a private DuckDB in memory.")
    into: str | None = text(None, "The prefix of the result tables. Left out: they are temporary.", "NAME")


def takes[**Given, Checked, Outcome](
    declared: Callable[Given, Checked],
) -> Callable[[Callable[[Checked], Outcome]], Callable[Given, Outcome]]:
    """Make a function of one `Call` into a public function of its flat keywords."""
    call = cast(Any, declared)

    def publish(function: Callable[[Checked], Outcome]) -> Callable[Given, Outcome]:
        @wraps(function)
        def public(*arguments: Given.args, **given: Given.kwargs) -> Outcome:
            return function(call.of(function.__name__, *arguments, **given))

        meanings = "".join(f"\n    {each.name}: {about(each).help}" for each in fields(call))
        public.__doc__ = f"{cleandoc(function.__doc__ or '')}\n\nArgs:{meanings}"
        returns = function.__annotations__["return"]
        public.__annotations__ = {**{each.name: each.type for each in fields(call)}, "return": returns}
        vars(public)["__signature__"] = call.signature().replace(return_annotation=returns)
        return public

    return publish


def _parameter(of: Field[Any]) -> Parameter:
    kind = Parameter.KEYWORD_ONLY if of.kw_only else Parameter.POSITIONAL_OR_KEYWORD
    default = Parameter.empty if of.default is MISSING else of.default
    return Parameter(of.name, kind, default=default, annotation=of.type)
