"""A rig as YAML. Reading takes the same steps as building one in Python, so it has the same checks."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from walkon.documents import MAX_BYTES, VERSION, Document, Flag, Number, Point, Section, Text, Whole
from walkon.errors import InputError
from walkon.outputs import check_writable, whole_file
from walkon.rig.graph import Rig
from walkon.rig.nodes import CHANNELS, MOVES, TURNS, Attribute
from walkon.text import read_number


def number_or_word(text: Any) -> Any:
    """For values that may be an option's name, or a tangent's."""
    if isinstance(text, list):
        return [number_or_word(each) for each in text]
    return read_number(text) if isinstance(text, str) and not text[:1].isalpha() and text[:1] != "_" else text


KeyEntries = tuple[Annotated[list[Any], BeforeValidator(number_or_word)], ...]


class _NodeEntry(Section):
    name: Text
    parent: Text | None = None
    kind: Text | None = None
    at: Point | None = None
    orient: tuple[Number, ...] | None = None
    order: Text | None = None
    free: str | None = None
    shape: Text | None = None
    size: Number | None = None


class _AttributeEntry(Section):
    plug: Text
    type: Text = "float"
    default: Any = None
    limits: tuple[Number, ...] | None = None
    options: tuple[Text, ...] = ()


class _ConstraintEntry(Section):
    node: Text
    kind: Text
    targets: Annotated[dict[str, Text], BeforeValidator(lambda one: {one: "1"} if isinstance(one, str) else one)]
    keep_offset: Flag = True
    axis: Point = (0.0, 0.0, 1.0)
    up: Text | None = None


class _LimbEntry(Section):
    end: Text
    handle: Text
    pole: Text
    backward: Text | None = None
    twist: Text | None = None


class _DriverEntry(Section):
    plug: Text
    source: Text = Field(alias="from")
    keys: KeyEntries = ()


class RigEntry(Section):
    nodes: tuple[_NodeEntry, ...] = ()
    attributes: tuple[_AttributeEntry, ...] = ()
    limits: dict[str, tuple[Number, Number]] = Field(default_factory=dict)
    constraints: tuple[_ConstraintEntry, ...] = ()
    ik: tuple[_LimbEntry, ...] = ()
    drivers: tuple[_DriverEntry, ...] = ()


class RigFile(Section):
    walkon: Whole
    rig: RigEntry


def read_rig(path: Path) -> Rig:
    document = Document(path)
    return build(document, document.read(RigFile).rig)


def build(document: Document, entry: RigEntry) -> Rig:
    rig = Rig()

    def each(section: str) -> Iterator[tuple[Any, Any]]:
        for number, item in enumerate(getattr(entry, section)):
            yield item, document.locating("rig", section, number)

    for node, placed in each("nodes"):
        with placed:
            rig.add(**node.model_dump(exclude_none=True))
    for own, placed in each("attributes"):
        with placed:
            default = own.default if own.type == "string" else number_or_word(own.default)
            rig.attribute(**own.model_dump() | {"default": default})
    for plug, ends in entry.limits.items():
        with document.locating("rig", "limits", plug):
            rig.limit(plug, *ends)
    for limb, placed in each("ik"):
        with placed:
            rig.ik(**limb.model_dump())
    for constraint, placed in each("constraints"):
        with placed:
            rig.constrain(**constraint.model_dump())
    for driver, placed in each("drivers"):
        with placed:
            rig.drive(driver.plug, driver.source, driver.keys) if driver.keys else rig.express(
                driver.plug, driver.source
            )
    with document.locating("rig"):
        rig.evaluate()
    return rig


def write_rig(rig: Rig, path: Path) -> None:
    text = document_text({"rig": described(rig)}, path)
    check_writable(path)
    with whole_file(path) as draft:
        draft.write_text(text, encoding="utf-8")


def document_text(sections: Mapping[str, Any], path: Path) -> str:
    """YAML with an item a line. Each is JSON, which YAML includes."""

    def flow(value: Any) -> str:
        text = json.dumps(value, ensure_ascii=False)
        return re.sub("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", text)

    def lines(key: str, value: Any, indent: str) -> Iterator[str]:
        if isinstance(value, dict) and value:
            yield f"{indent}{key}:"
            for name, each in value.items():
                yield from lines(name, each, indent + "  ")
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            yield from (f"{indent}{key}:", *(f"{indent}  - {flow(each)}" for each in value))
        else:
            yield f"{indent}{key}: {flow(value)}"

    whole = {"walkon": VERSION, **sections}
    text = "".join(f"{line}\n" for key, value in whole.items() for line in lines(key, value, ""))
    if len(text.encode()) > MAX_BYTES:
        raise InputError(f"it would be larger than the limit of {MAX_BYTES // 2**20} MB", source=str(path))
    return text


def described(rig: Rig) -> dict[str, Any]:
    found: dict[str, Any] = {"nodes": [], "attributes": [], "limits": {}, "constraints": []}
    for name, node in rig._nodes.items():
        entry = {"name": name, "parent": node.parent, "kind": node.kind, "at": node.at.tolist(), "order": node.order}
        above = rig._nodes[node.parent].orient if node.parent else (0.0, 0.0, 0.0, 1.0)
        entry |= {"orient": node.orient.tolist()} if (node.orient != above).any() else {}
        entry |= {"free": " ".join(node.free)} if node.free != (*MOVES, *TURNS) else {}
        entry |= {"shape": node.shape, "size": node.size} if node.kind == "control" else {}
        found["nodes"].append(entry)
        for each, own in node.attributes.items():
            if each not in CHANNELS:
                found["attributes"].append({"plug": f"{name}.{each}", **_attribute(own)})
            elif each != "visible" and math.isfinite(own.limits[0]):
                found["limits"][f"{name}.{each}"] = own.limits
        for rule in node.constraints:
            entry = {"node": name, "kind": rule.kind, "targets": {to: each.text for to, each in rule.targets.items()}}
            entry |= {} if rule.keep_offset else {"keep_offset": False}
            found["constraints"].append(entry | ({"axis": rule.axis, "up": rule.up} if rule.kind == "aim" else {}))
    found["ik"] = [
        {"end": limb.end, "handle": limb.handle, "pole": limb.pole, "backward": limb.backward}
        | ({"twist": limb.twist.text} if limb.twist else {})
        for limb in rig._limbs
    ]
    found["drivers"] = [
        {"plug": plug, "from": driver.expression.text} | ({"keys": driver.keys} if driver.keys else {})
        for plug, driver in rig._drivers.items()
    ]
    return found


def _attribute(own: Attribute) -> dict[str, Any]:
    entry = {"type": own.type, "default": own.text if own.type == "string" else own.default}
    return (
        entry
        | ({"options": own.options} if own.options else {})
        | ({"limits": own.limits} if math.isfinite(own.limits[0]) else {})
    )
