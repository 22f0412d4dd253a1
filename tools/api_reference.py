"""Write docs/api.md from the docstrings of the public names: python tools/api_reference.py"""

import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType

import bayesgrid
from bayesgrid.models import Data
from bayesgrid.models.custom.user_model import UserModel

PAGE = Path(__file__).resolve().parents[1] / "docs" / "api.md"
MODULES = ["bayesgrid", "bayesgrid.plot", "bayesgrid.explore", "bayesgrid.homework"]
MODULES += ["bayesgrid.distributions", "bayesgrid.models", "bayesgrid.inference"]  # Base classes.
# Methods that the kit's parts call on each other, and that a notebook has no use for.
PLUMBING = {"corners", "covering", "fit", "from_logs", "landmarks", "panels"}
PLUMBING |= {"log_weight", "sampled", "simulated", "stops", "unseal"}
MODEL_PLUMBING = {*vars(Data), *vars(UserModel)} - {"likelihood", "log_likelihood"}
BASES = ("bg.distributions", "bg.models", "bg.inference")
INTRODUCTION = """\
# API reference

Every public name, after `import bayesgrid as bg`. `make api` writes this page from the docstrings,
and `make test` runs their examples. In a notebook, `bg.grid?` shows the same text."""
LISTS = {"Parameters", "Attributes", "Returns", "Yields", "Raises", "Warns", "See Also"}


def paragraphs(text: str) -> Iterator[str]:
    """Prose as it is, and examples and indented formulas as code."""
    for block in re.split(r"\n\s*\n|(?<=[.:])\n(?=>>> )", text.strip("\n")):
        if block.startswith((">>>", " ")):
            language = "pycon" if ">>>" in block else "text"
            yield f"```{language}\n{textwrap.dedent(block)}\n```"
        elif block:
            yield prose(block)


def prose(text: str) -> str:
    """Text in which only code spans are markup, so that `a * b` and `<` stay as written."""
    pieces = re.split(r"(?::\w+:)?``?~?([^`]+)``?", text.removesuffix("::"))
    pieces[0::2] = [re.sub(r"[<$]|(?<=\w)\*+(?=[\w(])", escape, piece) for piece in pieces[0::2]]
    pieces[1::2] = [f"`{code}`" for code in pieces[1::2]]
    return "".join(pieces)


def escape(match: re.Match[str]) -> str:
    return "".join(f"\\{character}" for character in match[0])


def bullets(text: str) -> str:
    """A NumPy-style list, `name : type` above an indented description, as a Markdown list."""
    lines = []
    for entry in re.split(r"\n+(?=\S)", text.strip()):
        head, _, description = entry.partition("\n")
        name, _, kind = head.partition(" : ")
        label = f"`{name}`" + (f" ({prose(kind)})" if kind else "")
        description = prose(" ".join(description.split()))
        lines.append(f"- {label}: {description}" if description else f"- {label}")
    return "\n".join(lines)


def docstring(thing: object) -> Iterator[str]:
    summary, *sections = re.split(r"(?m)^(\w[\w ]*)\n-{3,}\n", inspect.getdoc(thing) or "")
    yield from paragraphs(summary)
    for title, text in zip(sections[0::2], sections[1::2], strict=True):
        if title != "Examples":
            yield f"**{title}**"
        yield from [bullets(text)] if title in LISTS else paragraphs(text)


def call(name: str, thing: object) -> str:
    """How to call it. Annotations are left out: the docstring gives the types in words."""
    if not callable(thing) or (inspect.isclass(thing) and issubclass(thing, BaseException)):
        return name
    parameters = inspect.signature(thing).parameters.values()
    # `*unnamed` and `**misnamed` are there only to explain a mistake.
    shown = [each for each in parameters if each.name not in ("self", "unnamed", "misnamed")]
    bare = [each.replace(annotation=each.empty) for each in shown]
    return f"{name}{inspect.Signature(bare)}"


def members(cls: type, documented: list[object]) -> list[str]:
    """A class's public methods and properties, less those of a base with an entry of its own."""
    kinds = (property, cached_property, classmethod, staticmethod, type(members))
    elsewhere = {name for base in cls.__mro__[1:] if base in documented for name in dir(base)}
    ours = [base for base in cls.__mro__ if base.__module__.startswith("bayesgrid")]
    names = {
        name: None for base in ours for name, each in vars(base).items() if isinstance(each, kinds)
    }
    hidden = elsewhere | PLUMBING | (MODEL_PLUMBING if issubclass(cls, Data) else set())
    shown = [name for name in names if name[0] != "_" and name not in hidden]
    return [name for name in shown if getattr(cls, name).__doc__]


def entry(name: str, thing: object, documented: list[object]) -> Iterator[str]:
    yield f"### `{name}`"
    if not callable(thing):
        yield f"```py\n{name} = {thing!r}\n```"
        return
    if not inspect.isabstract(thing) and not name.startswith(BASES):
        yield f"```py\n{call(name, thing)}\n```"
    yield from docstring(thing)
    if inspect.isclass(thing):
        if bases := [f"`{base.__name__}`" for base in thing.__mro__[1:] if base in documented]:
            yield f"It also has the methods of {' and '.join(bases)}."
        for member in members(thing, documented):
            yield f"#### `{call(f'{thing.__name__}.{member}', getattr(thing, member))}`"
            yield from docstring(getattr(thing, member))


def public_names(module: ModuleType) -> dict[str, object]:
    """A module's functions, then its classes, less those that have a shorter name in `bg`."""
    prefix = module.__name__.replace("bayesgrid", "bg")
    shorter = [] if module is bayesgrid else list(vars(bayesgrid).values())
    things = {name: getattr(module, name) for name in module.__all__ if name[0] != "_"}
    return {
        f"{prefix}.{name}": things[name]
        for name in sorted(things, key=lambda name: (not name.islower(), name))
        if not inspect.ismodule(things[name]) and things[name] not in shorter
    }


def reference() -> str:
    """The whole page."""
    modules = {module: public_names(module) for module in map(import_module, MODULES)}
    documented = [thing for names in modules.values() for thing in names.values()]
    table = ["| module | names |", "|---|---|"]
    blocks = []
    for module, names in modules.items():
        links = (f"[{name.split('.')[-1]}](#{anchor})" for name, anchor in anchors(names).items())
        table.append(f"| `{module.__name__}` | {', '.join(links)} |")
        blocks += [f"## `{module.__name__}`", *docstring(module)]
        for name, thing in names.items():
            blocks += entry(name, thing, documented)
    return "\n\n".join([INTRODUCTION, "\n".join(table), *blocks]) + "\n"


def anchors(names: dict[str, object]) -> dict[str, str]:
    """GitHub's anchor for each heading. It numbers the second of `Grid` and `grid`."""
    slugs = [name.lower().replace(".", "") for name in names]
    repeats = [slugs[:position].count(slug) for position, slug in enumerate(slugs)]
    return {
        name: f"{slug}-{repeat}" if repeat else slug
        for name, slug, repeat in zip(names, slugs, repeats, strict=True)
    }


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
