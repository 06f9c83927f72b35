"""Writes the Python reference from the signatures and docstrings of the `footlight` package."""

import re
from collections.abc import Iterator
from pathlib import Path

import griffe

# Each page's title, and the names that it starts with. Any other name goes on the last of these.
TOPICS = {
    "Events": ["on", "routine", "command", "verb", "first_time"],
    "Actors": ["player", "actor", "Actor", "Inventory"],
    "Scenes": ["scene", "Scene"],
    "Game": ["game"],
    "Dialogs and screens": ["Dialog", "Screen", "Goal"],
    "Variables and the rest": ["Variables", "Profile", "yarn", "data"],
}
MODULES = ["ui", "kit", "interface"]
# What a script usually calls one of these.
INSTANCES = {"Actor": "player", "Inventory": "game.inventory", "Scene": "scene"}
MADE_BY_THE_ENGINE = {*INSTANCES, "Step", "Command", "Widget"}
WIDEST_LINE = 88

Member = griffe.Object | griffe.Alias


def pages(scripts: Path) -> Iterator[tuple[str, str, str]]:
    """Gives the title, the file's name and the text of each."""
    package = griffe.load("footlight", search_paths=[scripts], allow_inspection=False)
    placed = {*MODULES, *(name for names in TOPICS.values() for name in names)}
    others = [name for name in public(package) if name not in placed]
    for title, names in TOPICS.items():
        listed = names + others if title == list(TOPICS)[-1] else names
        sections = [f"# {title}", *(section(package[name], name, 2) for name in listed)]
        yield title, f"reference-{title.split()[0].lower()}.md", "\n\n".join(sections) + "\n"
    for name in MODULES:
        module = package[name]
        sections = [section(module[own], f"{name}.{own}", 2) for own in public(module)]
        text = "\n\n".join([f"# footlight.{name}", described(module), *sections])
        yield f"footlight.{name}", f"reference-{name}.md", text + "\n"


def public(owner: Member) -> list[str]:
    """In the order of the source."""
    if owner.is_module and owner.exports is not None:
        return [name for name in owner.members if name in owner.exports]
    own = [name for name, member in owner.members.items() if not member.is_alias]
    return [name for name in own if not name.startswith("_") and len(name) > 1]


def described(member: Member) -> str:
    text = member.docstring.value if member.docstring else ""
    return re.sub(r"`docs/([\w-]+)\.md`", r"[The page on \1](\1.md)", text)


def resolved(member: Member) -> griffe.Object:
    target = member.final_target if isinstance(member, griffe.Alias) else member
    # A function that is imported from a module of its own name is taken for that module.
    return resolved(target[target.name]) if target.is_module else target


def section(member: Member, name: str, level: int) -> str:
    member = resolved(member)
    parts = [f"{'#' * level} {name} {{ #{name} }}"]
    if isinstance(member, griffe.Function):
        forms = member.overloads or [member]
        parts += [code("\n".join(signature(form, name) for form in forms)), described(member)]
    elif isinstance(member, griffe.Class):
        parts += class_parts(member, name, level)
    elif isinstance(member, griffe.Attribute):
        parts += attribute_parts(member, name, level)
    return "\n\n".join(part for part in parts if part)


def class_parts(owner: griffe.Class, name: str, level: int) -> list[str]:
    parts = []
    maker = owner.members.get("__init__")
    if not isinstance(maker, griffe.Function) or owner.name in MADE_BY_THE_ENGINE:
        # A record, whose fields read best as they are declared.
        fields = [it for it in owner.attributes.values() if "property" not in it.labels]
        lines = [field(it) for it in fields if it.annotation and not it.name.startswith("_")]
        bases = "".join(f"({base})" for base in owner.bases if "[" not in str(base))
        if lines:
            parts.append(code("\n    ".join([f"class {owner.name}{bases}:", *lines])))
        parts.append(described(owner))
    else:
        parts += [code(signature(maker, name)), described(owner), described(maker)]
        parts += [f"It is also a [`{base}`](reference-dialogs.md#{base})." for base in owner.bases]
    return parts + members(owner, INSTANCES.get(name, name), level)


def field(member: griffe.Attribute) -> str:
    default = f" = {member.value}" if member.value else ""
    comment = f"  # {' '.join(described(member).split())}" if member.docstring else ""
    return f"{member.name}: {member.annotation}{default}{comment}"


def members(owner: griffe.Class, name: str, level: int) -> list[str]:
    parts = []
    if isinstance(call := owner.members.get("__call__"), griffe.Function):
        parts += [code(signature(call, name)), described(call)]
    for own in public(owner):
        member = owner[own]
        is_field = member.is_attribute and "property" not in member.labels
        if not is_field or class_of(member):
            parts.append(section(member, f"{name}.{own}", min(level + 1, 3)))
    return parts


def class_of(member: griffe.Attribute) -> griffe.Class | None:
    """The class of an object such as `game`, if the class itself is not for scripts to name."""
    if not isinstance(member.value, griffe.ExprCall) or member.value.arguments:
        return None
    made = member.module.members.get(str(member.value.function))
    return made if isinstance(made, griffe.Class) else None


def attribute_parts(member: griffe.Attribute, name: str, level: int) -> list[str]:
    if owner := class_of(member):
        return [described(owner), *members(owner, name, level)]
    value = str(member.value)
    if member.annotation:
        declaration = f"{name}: {member.annotation}"
    elif view := re.match(r"_View\[(\w+)\]", value):
        declaration = f"@{name}\ndef view(shown: interface.{view[1]}) -> ui.Widget | None: ..."
    elif isinstance(member.value, griffe.ExprCall):
        declaration = f"{name}: {member.value.function}"
    else:
        declaration = f"{name} = {value}"
    return [code(declaration), described(member)]


def signature(function: griffe.Function, name: str) -> str:
    """As a script would write the call."""
    kinds, words = griffe.ParameterKind, list[str]()
    for it in function.parameters:
        if it.name == "self" or it.name.startswith("_"):
            continue
        if it.kind is kinds.keyword_only and not any(word.startswith("*") for word in words):
            words.append("*")
        stars = {kinds.var_positional: "*", kinds.var_keyword: "**", None: ""}.get(it.kind, "")
        default = f" = {it.default}" if it.default and not stars else ""
        words.append(f"{stars}{it.name}: {it.annotation}{default}")

    result = str(function.returns)
    if step := re.fullmatch(r"Step\[(.+)\]", result):
        name, result = f"await {name}", step[1]
    elif re.fullmatch(r"Callable\[\[(\w)\], \1\]", result):
        name, result = f"@{name}", "None"
    elif len(result) == 1 and words == [f"function: {result}"]:
        return f"@{name}"
    end = ")" if result == "None" else f") -> {result}"
    line = f"{name}({', '.join(words)}{end}"
    if len(line) > WIDEST_LINE:
        return "\n".join([f"{name}(", *(f"    {word}," for word in words), end])
    return line


def code(text: str) -> str:
    return f"```python\n{text}\n```"
