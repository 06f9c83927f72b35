"""Works out the type of each expression, and makes a function that gives its value."""

import enum
import inspect
import operator
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from .. import _variables
from .._actors import Actor
from .._declarations import declared
from .._symbols import known
from . import commands, values
from .commands import unknown
from .tree import Expression, MistakeError
from .values import Function, Type, is_enum, name_of, plain

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": values.divide,
    "%": values.remainder,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


class Typed(NamedTuple):
    kind: Type
    value: Callable[[], Any]
    # Whether working it out can neither fail, roll nor run a script.
    is_harmless: bool = True


def stored_name(name: str) -> str:
    """What the story calls one of Yarn's variables."""
    return name if "." in name else f"yarn.{name}"


def _family(kind: Type) -> Type:
    return float if kind is int else kind


def _raw(typed: Typed) -> Typed:
    """A case as its value."""
    assert typed.kind and issubclass(typed.kind, enum.Enum)
    kinds = {type(member.value) for member in typed.kind}
    kind = kinds.pop() if len(kinds) == 1 else float if kinds == {int, float} else None
    return Typed(kind, lambda: plain(typed.value()), typed.is_harmless)


class Checker:
    def __init__(self, about_nodes: Mapping[str, Function]) -> None:
        self._about_nodes = about_nodes
        # Of Yarn's own variables. One that is not declared takes the type of its first use.
        self.types: dict[str, Type] = {}
        # The variables that stand for an expression.
        self.formulas: dict[str, Expression] = {}
        self._within: list[str] = []
        self._typed_formulas: dict[str, Typed] = {}
        self.enums: dict[str, type[enum.Enum]] = {
            kind.__name__: kind
            for kind in map(_variables.type_of, declared.variables)
            if issubclass(kind, enum.Enum)
        }
        # Whether a variable's type has been found or widened since this was cleared.
        self.has_learnt = False

    def start_round(self) -> None:
        self.has_learnt = False
        self._typed_formulas.clear()

    def type_of(self, name: str) -> Type:
        if "." not in name:
            return self.types.setdefault(name, None)
        if name not in declared.variables:
            raise unknown("variable", name, declared.variables, "declare it in a `Variables` class")
        kind = _variables.type_of(name)
        if kind in (tuple, frozenset):
            raise MistakeError(f"Yarn has no {kind.__name__}; read `{name}` in a `@command`")
        return kind

    def learn(self, name: str, kind: Type) -> None:
        """Notes that a variable is given a value of some type."""
        held = self.types.get(name)
        if "." not in name and (kind if held is None else (held, kind) == (int, float)):
            self.types[name], self.has_learnt = kind, True

    def check(self, expression: Expression, wanted: Type) -> Typed:
        """The same as `infer`, and it must be of that type."""
        typed = self.infer(expression, wanted)
        if wanted in (int, float, str) and is_enum(typed.kind):
            typed = _raw(typed) if _family(_raw(typed).kind) is _family(wanted) else typed
        if None not in (typed.kind, wanted) and _family(typed.kind) is not _family(wanted):
            what = f"`${expression.value}`" if expression.kind == "variable" else "this"
            remedy = "compare it with `==`" if wanted is bool else "convert it, or use another"
            raise MistakeError(
                f"{what} is {name_of(typed.kind)}, where {name_of(wanted)} is needed; {remedy}"
            )
        return typed

    def infer(self, expression: Expression, hint: Type = None) -> Typed:
        """`hint` is the type of whatever in it has none of its own."""
        kind, value, parts = expression
        if kind == "constant":
            return Typed(type(value), lambda: value)
        if kind == "variable":
            return self._variable(value, hint)
        if kind == "case":
            member = self._case(value[0], value[1], hint)
            return Typed(type(member), lambda: member)
        if kind == "call":
            return self._call(value, parts)
        if kind == "!":
            inner = self.check(parts[0], bool)
            return Typed(bool, lambda: not inner.value(), inner.is_harmless)
        if kind == "negate":
            inner = self.check(parts[0], float)
            return Typed(inner.kind, lambda: -inner.value(), inner.is_harmless)
        if kind in ("&&", "||", "^"):
            return self._logic(kind, self.check(parts[0], bool), self.check(parts[1], bool))
        return self._operation(kind, parts[0], parts[1], hint)

    def _variable(self, name: str, hint: Type) -> Typed:
        if name in self.formulas:
            return self._formula(name)
        if self.type_of(name) is None:
            self.learn(name, int if hint is float else hint)
        stored = stored_name(name)
        if is_enum(kind := self.type_of(name)):
            return Typed(kind, lambda: known(_variables.read(stored)))
        return Typed(kind, lambda: _variables.read(stored))

    def _formula(self, name: str) -> Typed:
        if name in self._within:
            raise MistakeError(f"`${name}` is worked out from itself; give it a plain value")
        if name not in self._typed_formulas:
            self._within.append(name)
            try:
                self._typed_formulas[name] = self.infer(self.formulas[name])
            finally:
                self._within.pop()
        return self._typed_formulas[name]

    def _case(self, owner: str | None, name: str, hint: Type) -> enum.Enum:
        if owner is not None and owner not in self.enums:
            remedy = f"declare it with `<<enum>>`, or write `${owner}.{name}` for a variable"
            raise unknown("enum", owner, self.enums, remedy)
        kinds = [self.enums[owner]] if owner else list(self.enums.values())
        if owner is None and hint and issubclass(hint, enum.Enum):
            kinds = [hint]
        found = [kind[name] for kind in kinds if name in kind.__members__]
        if len(found) > 1:
            raise MistakeError(f"several enums have `{name}`; write `{kinds[0].__name__}.{name}`")
        if not found:
            cases = [case for kind in kinds for case in kind.__members__]
            raise unknown("case", name, cases, "add it to its enum")
        return found[0]

    @staticmethod
    def _logic(sign: str, left: Typed, right: Typed) -> Typed:
        first, second = left.value, right.value
        value = {
            "&&": lambda: bool(first()) and bool(second()),
            "||": lambda: bool(first()) or bool(second()),
            "^": lambda: bool(first()) != bool(second()),
        }[sign]
        return Typed(bool, value, left.is_harmless and right.is_harmless)

    def _operands(self, first: Expression, second: Expression, hint: Type) -> tuple[Typed, Typed]:
        """Two that must be of one type, which either may give."""
        if first.kind in ("variable", "case") and second.kind != "case":
            right = self.infer(second)
            left = self.infer(first, right.kind or hint)
        else:
            left = self.infer(first)
            right = self.infer(second, left.kind or hint)
        # A case may be compared with its raw value.
        if is_enum(left.kind) != is_enum(right.kind) and None not in (left.kind, right.kind):
            left, right = (_raw(one) if is_enum(one.kind) else one for one in (left, right))
        if None not in (left.kind, right.kind) and _family(left.kind) is not _family(right.kind):
            both = f"{name_of(left.kind)} and {name_of(right.kind)}"
            raise MistakeError(f"this mixes {both}; convert one with `string()` or `number()`")
        for part, own, other in (first, left, right), (second, right, left):
            if own.kind is None and part.kind == "variable":
                self.infer(part, other.kind)
        return left, right

    def _operation(self, sign: str, first: Expression, second: Expression, hint: Type) -> Typed:
        if sign in ("==", "!=", "+"):
            left, right = self._operands(first, second, hint if sign == "+" else None)
        else:
            left, right = self.check(first, float), self.check(second, float)
        kinds, function = {left.kind, right.kind}, _OPERATORS[sign]
        if sign == "+" and kinds - {int, float, str, None}:
            raise MistakeError("only numbers or texts can be added; use `and`, or `string()`")
        kind: Type = bool
        if sign in "+-*/%":
            kind = int if sign == "%" or (kinds == {int} and sign != "/") else float
            kind = str if str in kinds else None if kinds == {None} else kind
        is_safe = sign not in "/%" or (second.kind == "constant" and abs(second.value) >= 1)
        is_harmless = is_safe and left.is_harmless and right.is_harmless
        # What a function gives may be of any type, and so may be a case or its raw value.
        as_operand: Callable[[Any], Any] = plain if None in kinds else lambda value: value
        return Typed(
            kind, lambda: function(as_operand(left.value()), as_operand(right.value())), is_harmless
        )

    def _call(self, name: str, parts: tuple[Expression, ...]) -> Typed:
        own = {**values.FUNCTIONS, **self._about_nodes}
        if name in declared.commands or name not in own:
            return self._games_call(name, parts)
        function, wanted, kind = own[name]
        if len(parts) != len(wanted):
            raise MistakeError(f"`{name}` takes {len(wanted)} values, and is given {len(parts)}")
        arguments = list(map(self.check, parts, wanted))
        if name in ("min", "max") and all(argument.kind is int for argument in arguments):
            kind = int
        is_harmless = name in values.HARMLESS or (
            name.startswith("visited") and parts[0].kind == "constant"
        )
        is_harmless &= all(argument.is_harmless for argument in arguments)
        return Typed(kind, lambda: function(*[one.value() for one in arguments]), is_harmless)

    def _games_call(self, name: str, parts: tuple[Expression, ...]) -> Typed:
        if name not in declared.commands:
            names = [*values.FUNCTIONS, *self._about_nodes, *declared.commands]
            raise unknown("function", name, names, "mark a `def` of that name with `@command`")
        function = declared.commands[name]
        kinds, result = commands.types_of(name, function, len(parts))
        arguments = [
            self.check(part, str if kind is Actor else kind)
            for part, kind in zip(parts, kinds, strict=True)
        ]

        def value() -> Any:
            given = (known(argument.value()) for argument in arguments)
            return function(*map(commands.converted, given, kinds))

        is_awaited = inspect.iscoroutinefunction(function)
        return Typed(_Awaited if is_awaited else result, value, is_harmless=False)


class _Awaited:
    """The type of a call of an `async def`, which only `<<call>>` takes."""


def is_awaited(typed: Typed) -> bool:
    return typed.kind is _Awaited
