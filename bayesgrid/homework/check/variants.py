"""Which data set a student's id leads to, and the data in a form that JSON holds exactly."""

import hashlib
from typing import Any

import numpy as np

from bayesgrid.common.names import plain

MAX_ID = 100


def normal_id(typed: object) -> str:
    """An id without what differs between two typings of it: case, spaces and leading zeros."""
    if typed is None or typed is ...:
        return ""
    text = plain(str(typed)).replace(" ", "")[:MAX_ID]
    return (text.lstrip("0") or "0") if text.isdecimal() else text.strip(".")


def variant_of(assignment: str, student: str, variants: int) -> int:
    """The number of a student's data set, from 1; or 0 if it needs an id and there is none."""
    if variants > 1 and not student:
        return 0
    hashed = hashlib.sha256(f"{assignment}\n{student}".encode(errors="replace"))
    return 1 + int(hashed.hexdigest(), 16) % variants


def pack(value: Any) -> Any:
    """Turn data into JSON's types. Each container becomes {its kind: its contents}."""
    match kind := type(value).__name__:
        case "int" | "float" | "bool" | "str" | "NoneType":
            return value
        case "list" | "tuple":
            return {kind: [pack(part) for part in value]}
        case "dict":
            return {kind: [[pack(name), pack(part)] for name, part in value.items()]}
        case "ndarray" | "Draws" if np.asarray(value).dtype.kind in "biufU":
            return {"array": np.asarray(value).tolist()}
        case "Series":
            return {kind: [pack(value.tolist()), pack(value.index.tolist()), pack(value.name)]}
        case "DataFrame":
            return {kind: [pack(value.to_dict("list")), pack(value.index.tolist())]}
    if isinstance(value, np.number | np.bool_ | np.str_):
        return pack(value.item())
    raise TypeError(
        f"Data may be numbers, text, lists, dicts, arrays, Series or DataFrames, but not a {kind}."
    )


def unpack(packed: Any) -> Any:
    """Undo `pack`."""
    if not isinstance(packed, dict):
        return packed
    ((kind, contents),) = packed.items()
    if kind == "array":
        return np.array(contents)
    if kind == "dict":
        return {unpack(name): unpack(part) for name, part in contents}
    parts = [unpack(part) for part in contents]
    if kind in ("list", "tuple"):
        return parts if kind == "list" else tuple(parts)
    import pandas as pd

    return pd.Series(*parts[:2]).rename(parts[2]) if kind == "Series" else pd.DataFrame(*parts)
