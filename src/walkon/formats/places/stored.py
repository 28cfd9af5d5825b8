"""A site in the cache, as JSON. Nothing in it is ever run."""

import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import shapely

from walkon.caches import fetched, keep
from walkon.world import site as parts
from walkon.world.site import Site

_KINDS: dict[str, Any] = {name: kind for name, kind in vars(parts).items() if is_dataclass(kind)}


def store_site(site: Site, path: Path) -> None:
    keep(path, json.dumps(site, default=_plain).encode())


def load_site(path: Path) -> Site | None:
    """None if the file is absent or damaged."""
    site: Site | None = json.loads(fetched(path) or "null", object_hook=_made)
    return site


def _plain(value: Any) -> Any:
    if isinstance(value, shapely.Geometry):
        return {"wkb": value.wkb_hex}
    if is_dataclass(value):
        return {type(value).__name__: [getattr(value, field.name) for field in fields(value)]}
    return value.item()  # one of numpy's numbers


def _made(stored: dict[str, Any]) -> Any:
    ((kind, content),) = stored.items()
    return shapely.from_wkb(content) if kind == "wkb" else _KINDS[kind](*_frozen(content))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
