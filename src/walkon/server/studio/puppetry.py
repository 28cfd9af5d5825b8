"""The studio's page for animators. The page holds the pose and the keys, so a request changes nothing in the world."""

import copy
import tempfile
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from walkon.body.model import Body
from walkon.errors import InputError
from walkon.formats.glb import glb_bytes
from walkon.geometry import quat
from walkon.motion.showing import take_of
from walkon.rig.animation import Animation, baked
from walkon.rig.biped.limbs import LIMBS
from walkon.rig.lint import gimbal_warnings
from walkon.rig.nodes import MOVES, TURNS
from walkon.rig.posing import Poses
from walkon.scene.puppet_files import puppet_text, set_curve
from walkon.scene.puppets import Puppet
from walkon.server.live import Live
from walkon.server.requests import Name, Request
from walkon.server.routes import Caller, TheLive
from walkon.server.studio.aside import Aside
from walkon.server.world import Json

router = APIRouter(prefix="/api/studio", include_in_schema=False)
_posing = Aside("the control rig")
_Three = Annotated[list[float], Field(min_length=3, max_length=3)]


class Edit(BaseModel):
    model_config = Request.model_config
    person: Name
    pose: dict[str, float] = {}
    curves: dict[str, list[list[float | str]]] = {}
    do: Literal["show", "move", "turn", "set", "switch", "mirror", "reset", "key", "unkey", "seek"] = "show"
    control: str = ""
    attribute: str = ""
    value: float | str = 0.0  # of the attribute; or the time, the side or what to switch to
    vector: _Three = [0.0, 0.0, 0.0]  # a point of the world, or an axis times radians


@router.post("/rig")
async def edit(request: Edit, live: TheLive, user: Caller) -> Json:
    return await _posing.run(partial(_edited, _body_of(live, request.person), request))


@router.post("/rig/model")
async def model(request: Edit, live: TheLive, user: Caller) -> Response:
    def made(body: Body) -> bytes:
        figure = _shared(body)._dressing.figure
        return glb_bytes(take_of("puppet", figure.skeleton, figure.skin, own_names=True), idle_face_shapes=False)

    return Response(await _posing.run(partial(made, _body_of(live, request.person))), media_type="model/gltf-binary")


@router.post("/rig/saved.{suffix}")
async def saved(suffix: Literal["yaml", "glb", "bvh"], request: Edit, live: TheLive, user: Caller) -> Response:
    def made(body: Body, written: Any) -> bytes:
        puppet = _puppet(body, request)
        if suffix == "yaml":
            return puppet_text(puppet, written, Path("puppet.yaml")).encode()
        with tempfile.TemporaryDirectory() as folder:
            puppet.save(path := Path(folder, f"puppet.{suffix}"))
            return path.read_bytes()

    people = (each for each in live.world.written.get("people") or () if each["id"] == request.person)
    written = next((each.get("body") for each in people), None) or {}
    job = partial(made, _body_of(live, request.person), {"file": written} if isinstance(written, str) else written)
    return Response(await _posing.run(job), media_type="application/octet-stream")


def _body_of(live: Live, name: str) -> Body:
    live.world.person(name)
    return live.world.stage.bodies[live.world.people[name]]


@lru_cache(maxsize=4)
def _shared(body: Body) -> Puppet:
    return Puppet(body)


def _puppet(body: Body, request: Edit) -> Puppet:
    puppet = copy.copy(_shared(body))
    puppet._pose, puppet._animation = Poses(puppet.rig), Animation(puppet.rig)
    puppet._pose.values |= [puppet._pose.checked(*each) for each in request.pose.items()]
    for plug, keys in request.curves.items():
        set_curve(puppet, plug, keys)
    return puppet


def _edited(body: Body, request: Edit) -> Json:
    puppet, control = _puppet(body, request), request.control
    value: Any = request.value
    match request.do:
        case "move":
            puppet.move(control, request.vector)
        case "turn":
            if np.abs(request.vector).max() > 100.0:
                raise InputError("a turn is at most 100 radians.")
            now = puppet._pose.evaluate().rotation(control)
            puppet._pose.place(control.lower(), rotation=quat.mul(quat.from_vector(np.array(request.vector)), now))
        case "set":
            puppet._pose.values |= [puppet._pose.checked(f"{control}.{request.attribute}", value)]
        case "switch":
            puppet.switch(control, str(value))
        case "mirror":
            puppet.mirror(str(value) if value else None)
        case "reset":
            puppet.reset()
        case "key" | "unkey" | "seek":
            getattr(puppet, request.do)(value)
    return _shown(puppet)


def _shown(puppet: Puppet) -> Json:
    rig, found, figure = puppet.rig, puppet._pose.evaluate(), puppet._dressing.figure
    clip = baked(figure, rig, found, 30.0)
    offsets = np.vstack([clip.root, (figure.skeleton.offsets if clip.offsets is None else clip.offsets[0])[1:]])

    def attribute(plug: str) -> Json:
        own = rig._attribute(plug)
        limits = own.limits if np.isfinite(own.limits).all() else None
        return {"value": found.value(plug).item(), "type": own.type, "limits": limits, "options": own.options}

    controls = {
        name: {
            **{"at": found.position(name)[0].tolist(), "turn": found.rotation(name)[0].tolist()},
            **{"shape": rig._nodes[name].shape, "size": rig._nodes[name].size, "limb": name in LIMBS},
            **{"moves": bool(set(MOVES) & set(free)), "turns": bool(set(TURNS) & set(free))},
            "visible": bool(found.value(f"{name}.visible")[0]),
            "attributes": {each: attribute(f"{name}.{each}") for each in free},
        }
        for name, free in rig.controls.items()
    }
    return {
        "pose": {plug: np.ravel(value).item(0) for plug, value in puppet._pose.values.items()},
        "curves": puppet._animation.curves,
        "times": puppet.times,
        "controls": controls,
        "joints": dict(zip(figure.skeleton.names, np.hstack([offsets, clip.rotations[0]]).tolist(), strict=True)),
        "warnings": gimbal_warnings(rig, puppet._pose.values, None),
    }
