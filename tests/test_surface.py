"""Nothing public goes, and nothing becomes public by accident. Run this file to enter what is new in surface.txt."""

import inspect
from dataclasses import fields, is_dataclass
from pathlib import Path

import typer

import walkon
from walkon.behavior.acts.kinds import kinds
from walkon.body.equipment import KINDS as AIDS
from walkon.body.human.traits import Traits
from walkon.body.presets import GAITS
from walkon.cli.main import app
from walkon.client import Client
from walkon.compat import smartbody
from walkon.examples.catalogue import FILES
from walkon.formats import reading, registry
from walkon.formats.places import reading as places
from walkon.mind.maps import Attractor
from walkon.physics.creatures.evolution import Evolved
from walkon.rig.program import Evaluation
from walkon.server import requests, routes
from walkon.server.poses import Poses

LISTED = Path(__file__).with_name("surface.txt")
MADE_BY_WALKON = ("Person", "Thing", "Effect", "Mind", "Recording", "Attractor", "Evolved", "Evaluation", "Poses")
# Those that an instance has, and its class does not.
OF_INSTANCES = {
    "InputError": lambda: walkon.InputError(""),
    "CognitiveMap": lambda: walkon.CognitiveMap(Path(__file__).parent / "stored" / "1" / "mind.yaml"),
}


def arguments_of(name, function):
    """A line for each way to pass one, so that loosening a signature takes none away."""
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for place, each in enumerate(parameters):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield f"{name}({'*' if each.kind == each.VAR_POSITIONAL else '**'})"
            continue
        yield f"{name}({each.name}{'' if each.kind == each.KEYWORD_ONLY else f' at {place}'})"
        if each.default is not each.empty:
            yield f"{name}({each.name}={each.default!r})"
    yield f"{name} needs {sum(each.default is each.empty and each.kind in (1, 3) for each in parameters)}"


def members_of(name, value):
    yield name
    if inspect.isfunction(value) or inspect.ismethod(value):
        yield from arguments_of(name, value)
    elif inspect.isclass(value):
        if value.__name__ not in MADE_BY_WALKON and inspect.isfunction(value.__init__):
            yield from arguments_of(name, value.__init__)
        own = [field.name for field in fields(value)] if is_dataclass(value) else []
        own += vars(OF_INSTANCES[value.__name__]()) if value.__name__ in OF_INSTANCES else ()
        for member in {*dir(value), *own} - {*dir(Exception), *dir(list)}:
            if not member.startswith("_"):
                yield from members_of(f"{name}.{member}", getattr(value, member, None))


def surface():
    for name in walkon.__all__:
        yield from members_of(f"walkon.{name}", getattr(walkon, name))
    for returned in (Attractor, Evolved, Evaluation, Poses):
        yield from members_of(f"returned {returned.__name__}", returned)
    yield from members_of("walkon.client.Client", Client)
    yield from (f"walkon.compat.smartbody.{name}" for name in smartbody.__all__)
    for name, command in typer.main.get_command(app).commands.items():
        yield f"command {name}"
        flags = (
            flag for option in command.params for flag in option.opts + option.secondary_opts if flag.startswith("-")
        )
        yield from (f"command {name} {flag}" for flag in flags)
    for route in routes.router.routes:
        yield from (f"route {method} {route.path}" for method in getattr(route, "methods", ["WS"]))
    for request in vars(requests).values():
        if inspect.isclass(request) and "op" in vars(request):
            yield from (f"request {request.op} {field}".strip() for field in ("", *request.model_fields))
    yield from (f"joint {place} {name}" for place, name in enumerate(walkon.JOINTS))
    named = {
        "trait": [field.name for field in fields(Traits)],
        "behaviour": kinds(),
        "aid": AIDS,
        "gait": GAITS,
        "example": FILES,
        "reads": (*reading.SUFFIXES, *places.SUFFIXES),
        "writes": registry.suffixes(),
    }
    yield from (f"{kind} {name}" for kind, names in named.items() for name in names)


def listed():
    return set(LISTED.read_text(encoding="utf-8").splitlines())


def test_nothing_public_has_gone():
    assert sorted(listed() - set(surface())) == []


def test_what_is_public_was_made_so_on_purpose():
    assert sorted(set(surface()) - listed()) == []


if __name__ == "__main__":
    LISTED.write_text("".join(f"{line}\n" for line in sorted(listed() | set(surface()))), encoding="utf-8")
