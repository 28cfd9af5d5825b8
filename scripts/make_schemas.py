"""Writes docs/schemas: a JSON Schema for each stored format, from the classes and tables that read it."""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from walkon.behavior.languages.lexicon import IntentionsFile
from walkon.behavior.lexicon.schema import LexiconSection
from walkon.body.impairments import FIELDS
from walkon.body.presets import PresetFile
from walkon.documents import VERSION, EmptyIsNothing, OneOrMore
from walkon.mind import settings
from walkon.mind.map_file import MapFile
from walkon.motion.mapping.overrides import JointMapFile
from walkon.physics.kinds import KINDS
from walkon.rig.file import RigFile
from walkon.scene import sites
from walkon.scene.puppet_files import PuppetFile
from walkon.scene.rigging import HintsFile
from walkon.scene.schema import SceneEntry
from walkon.studies.codes.code import Code
from walkon.studies.results import Results
from walkon.studies.schema import StudyEntry
from walkon.world.crowd.populations import Population
from walkon.world.written.amending import LISTS

Schema = dict[str, Any]
FOLDER = Path(__file__).parents[1] / "docs" / "schemas"
MODELS: dict[str, type[BaseModel]] = {
    "scene": SceneEntry,
    "study": StudyEntry,
    "gait": PresetFile,
    "population": Population,
    "code": Code,
    "gestures": LexiconSection,
    "intentions": IntentionsFile,
    "joint-map": JointMapFile,
    "hints": HintsFile,
    "rig": RigFile,
    "puppet": PuppetFile,
    "mind": MapFile,
}
NUMBER, STRING, FLAG, NULL = ({"type": kind} for kind in ("number", "string", "boolean", "null"))
TEXT = {"type": ["string", "number"]}  # walkon reads 007 and 2026 as they are written.
OWN_VERSION = {"const": VERSION}


def either(*schemas: Schema) -> Schema:
    return {"anyOf": list(schemas)}


def listing(item: Schema, **more: int) -> Schema:
    return {"type": "array", "items": item, **more}


def one_or_more(item: Schema) -> Schema:
    return either(item, listing(item), NULL)


def mapping(properties: dict[str, Schema], *required: str, closed: bool = True) -> Schema:
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": not closed}


def any_of_keys(keys: Any, **known: Schema) -> dict[str, Schema]:
    return {key: known.get(key, {}) for key in keys}


def part(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def place_keys() -> dict[str, Schema]:
    lists = {name: listing(mapping(any_of_keys(["id", *each.keys.split()], id=TEXT))) for name, each in LISTS.items()}
    lists["crossings"]["items"]["properties"] |= any_of_keys(("nodes", "slope", "tags"))
    return any_of_keys(
        sites.KEYS, **lists, remove=one_or_more(TEXT), open_ground=FLAG, hedges=listing({"type": "object"})
    )


_OF_A_FILE = any_of_keys(("file", "unit", "furniture", "layers"), file=STRING, furniture=FLAG)
PARTS = {
    "point": either(
        listing(NUMBER, minItems=2, maxItems=3), TEXT, mapping(any_of_keys(("plan", "space", "node", "level", "any")))
    ),
    "place": either(STRING, NULL, mapping(place_keys() | _OF_A_FILE)),
    "impairment": either(
        STRING, mapping(any_of_keys(FIELDS, side={"enum": ["left", "right", "both", "same", "other"]}))
    ),
    "aid": either(STRING, NULL, mapping(dict.fromkeys(("name", "side", "pattern"), STRING), "name")),
}
_POPULATION = either(STRING, mapping(any_of_keys(Population.model_fields)))
# By key, what has a reader of its own, and so no type in its class.
UNTYPED = {
    **dict.fromkeys(("at", "from", "to"), part("point")),
    **dict.fromkeys(("population", "draw"), _POPULATION),
    "place": part("place"),
    "aid": part("aid"),
    "impairments": one_or_more(part("impairment")),
    "mind": either(FLAG, mapping(any_of_keys(settings.KEYS))),
}
# By class and key, what is written otherwise than it is kept.
REWRITTEN = {
    ("SceneEntry", "effects"): listing(mapping({"kind": {"enum": list(KINDS)}}, "kind", closed=False)),
    ("StudyEntry", "variants"): listing(mapping({"id": TEXT, "place": part("place")} | place_keys())),
    ("PresetFile", "deficits"): listing(part("impairment")),
    ("ConceptEntry", "when"): one_or_more(
        {"type": "object", "additionalProperties": mapping(any_of_keys(("above", "below")))}
    ),
    ("KeySection", "palm"): STRING,
    ("KeySection", "fingers"): STRING,
    ("_ConstraintEntry", "targets"): either(STRING, {"type": "object", "additionalProperties": TEXT}),
    ("BlendEntry", "at"): listing(one_or_more(NUMBER)),
}
# By class, what may stand for the whole of it.
SHORT = {
    "BodyEntry": (STRING, NULL),
    "MotionEntry": (STRING,),
    "SampleEntry": (STRING,),
    "CrowdEntry": (NUMBER,),
    "EvacuationEntry": (FLAG,),
    "Adapting": (FLAG,),
    "Spread": (NUMBER, listing(NUMBER, minItems=2, maxItems=2)),
}


def of_model(model: type[BaseModel]) -> Schema:
    properties, required = {}, []
    for name, field in model.model_fields.items():
        key, schema = field.alias or name, of_type(field.annotation)
        if field.annotation is Any:
            schema = UNTYPED.get(key, {})
        elif OneOrMore in field.metadata:
            schema = one_or_more(schema["items"])
        elif EmptyIsNothing in field.metadata:
            schema = either(schema, NULL)
        properties[key] = OWN_VERSION if key == "walkon" else REWRITTEN.get((model.__name__, key), schema)
        required += [key] * field.is_required()
    whole = mapping(properties, *required)
    return either(whole, *SHORT[model.__name__]) if model.__name__ in SHORT else whole


def of_result(kind: type) -> Schema:
    """Later releases may add keys."""
    types, written = get_type_hints(kind), [each.name for each in fields(kind) if not each.metadata]
    return mapping({name: of_type(types[name]) for name in written}, closed=False)


def of_type(kind: Any) -> Schema:
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return of_type(inner[0])
    if origin in (Union, UnionType):
        return either(*map(of_type, inner))
    if origin is Literal:
        return {"enum": list(inner)}
    if origin in (tuple, list):
        count = {"minItems": len(inner), "maxItems": len(inner)} if origin is tuple and ... not in inner else {}
        return listing(of_type(inner[0]), **count)
    if origin in (dict, Mapping):
        return {"type": "object", "additionalProperties": of_type(inner[1])}
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        return of_model(kind)
    if is_dataclass(kind) and isinstance(kind, type):
        return of_result(kind)
    return {str: TEXT, float: NUMBER, int: {"type": "integer"}, bool: FLAG, NoneType: NULL, Any: {}}[kind]


def results() -> Schema:
    schema = of_result(Results)
    schema["properties"]["walkon"], schema["required"] = OWN_VERSION, ["walkon", "journeys", "adaptations"]
    return schema


def event() -> Schema:
    """One line of a .jsonl file."""
    names = dict.fromkeys(
        ("block", "behavior", "point", "type", "message", "reason", "element", "side"), either(STRING, NULL)
    )
    always = {"t": NUMBER, "person": either(STRING, NULL), "event": STRING}
    return mapping(always | names | {"walkon": OWN_VERSION, "time": NUMBER}, *always, closed=False)


def gait_report() -> Schema:
    figures = ("speed", "cadence", "stride_length", "walk_ratio", "dimensionless_speed", "leg_length", "gps")
    groups = ("energy", "symmetry", "variability", "measures", "left", "right", "normal", "units", "unavailable")
    properties = {
        "format": OWN_VERSION,
        **dict.fromkeys(figures, either(NUMBER, NULL)),
        **{name: {"type": ["object", "null"]} for name in groups},
        "events": listing(mapping({"t": NUMBER, "side": STRING, "event": STRING}, "t", closed=False)),
        "notes": listing(STRING),
    }
    return mapping(properties, *properties, closed=False)


def schemas() -> dict[str, Schema]:
    made = {name: of_model(model) for name, model in MODELS.items()}
    made["population"]["required"] = ["walkon"]
    made["place"] = mapping({"walkon": OWN_VERSION} | place_keys() | _OF_A_FILE, "walkon")
    made |= {"results": results(), "events": event(), "gait-report": gait_report()}
    for name, schema in made.items():
        used = {key: value for key, value in PARTS.items() if json.dumps(part(key)) in json.dumps(schema)}
        head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"walkon {name}, version {VERSION}"}
        made[name] = head | schema | ({"$defs": used} if used else {})
    return made


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, schema in schemas().items():
        (FOLDER / f"{name}.json").write_text(json.dumps(schema, indent=1) + "\n", encoding="utf-8")
