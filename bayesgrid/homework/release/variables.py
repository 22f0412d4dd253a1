"""Which variables a piece of code sets, and which it needs from earlier code."""

import ast
from collections.abc import Iterable

from IPython.core.inputtransformer2 import TransformerManager

_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def assigned(source: str) -> list[str]:
    """The variables and functions that the code defines, in order."""
    return list(dict.fromkeys(name for statement in _parse(source) for name in _sets(statement)))


def needed(sources: Iterable[str]) -> set[str]:
    """The names that these cells read before they have set them."""
    wanted: set[str] = set()
    known: set[str] = set()
    for statement in (statement for source in sources for statement in _parse(source)):
        wanted |= _reads(statement) - known
        known.update(_sets(statement))
    return wanted


def _parse(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(TransformerManager().transform_cell(source)).body
    except SyntaxError:  # the error is reported when the master is run
        return []


def _sets(node: ast.AST) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Name):
        return [node.id] if isinstance(node.ctx, ast.Store) else []
    if isinstance(node, ast.comprehension):
        return []
    return [name for child in ast.iter_child_nodes(node) for name in _sets(child)]


def _reads(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    children = list(ast.iter_child_nodes(node))
    names = set().union(*map(_reads, children))
    if isinstance(node, ast.AugAssign):
        return names.union(_sets(node.target))
    if isinstance(node, _FUNCTIONS):
        arguments = {part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)}
        return names.difference(arguments, *map(_sets, children))
    loops = [node] if isinstance(node, ast.For) else getattr(node, "generators", [])
    return names.difference(*(_sets(loop.target) for loop in loops))
