"""What the page fills its menus with, and what a dropped file is good for."""

from collections import defaultdict
from functools import partial
from itertools import islice
from pathlib import Path

from walkon.body import equipment
from walkon.body.presets import GAITS, find_preset
from walkon.formats import reading, registry
from walkon.formats.places import reading as places
from walkon.gait.lab.measures import SEGMENT_MASSES
from walkon.server import limits
from walkon.server.live import Live
from walkon.server.requests import Request
from walkon.server.users import User
from walkon.server.world import Json

_MOST_LANDMARKS = 500
_JOINTS = {"ankle": "talocrural", "heel": "talocrural", "toe": "metatarsophalangeal_2", "wrist": "radiocarpal"}


class Offers(Request):
    op = "studio"

    async def answer(self, live: Live, user: User) -> Json:
        things, gaits = live.world.stage.things, (find_preset(name, Path()) for name in GAITS)
        return {
            "gaits": [{"name": gait.name, "about": gait.about, "side": gait.side} for gait in gaits],
            "aids": list(equipment.KINDS),
            "formats": list(registry.suffixes()),
            "masses": _joint_masses(),
            "landmarks": [(name, things[name]) for name in islice(sorted(things.fixed), _MOST_LANDMARKS)],
            "most_script_bytes": limits.MOST_MESSAGE_BYTES,
            "most_upload_bytes": limits.MOST_UPLOAD_BYTES,
            "recorded": live.recorded is not None,
            "invitation": live.users.invitation if user.host else None,
        }


class KindOfFile(Request):
    """A "place", a "body", a "motion", or a "part" of another file, such as a texture or a bare skeleton."""

    op = "kind_of_file"
    file: str

    async def answer(self, live: Live, user: User) -> Json:
        user.must_be_host("send files")
        return {"kind": await live.make(partial(_kind_of, live.world.files.find(self.file)))}


def _kind_of(path: Path) -> str:
    if path.suffix.lower() in places.SUFFIXES:
        return "place"
    if path.suffix.lower() not in reading.SUFFIXES:
        return "part"
    figure = reading.read_figure(path)
    return "body" if figure.skin and figure.skin.parts else "motion" if figure.clips else "part"


def _joint_masses() -> dict[str, float]:
    """Weights of joints whose mean is the centre of mass. The ankle stands in for the heel."""
    shares: dict[str, float] = defaultdict(float)
    total = 2 * sum(mass for _, _, mass, _ in SEGMENT_MASSES)
    for upper, lower, mass, along in SEGMENT_MASSES:
        for side in ("l_", "r_"):
            shares[side + _JOINTS.get(upper, upper)] += mass * (1 - along) / total
            shares[side + _JOINTS.get(lower, lower)] += mass * along / total
    return shares
