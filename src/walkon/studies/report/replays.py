"""People meeting the worst barriers: a picture of each, and a recording that the web player shows when asked."""

import base64
import io
import json
import math
import re
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from walkon.body.aids import CHAIRS, read_aid
from walkon.errors import InputError
from walkon.geometry.rigid import Vec
from walkon.motion.take import Take
from walkon.progress import tracked
from walkon.studies.report.digest import STOPPING, Digest, Issue
from walkon.studies.report.markup import Html, aside, tag
from walkon.studies.results import Person

_MOST, _FPS, _SIZE = 3, 20, (640, 440)
_APART = 1.0  # metres
_TAKE = re.compile(r'(?<=<script id="take" type="application/json">)[^<]*')


@dataclass(slots=True)
class Replays:
    figures: dict[int, Html] = field(default_factory=dict)  # by the barrier's number
    player: str = ""  # its page, which all share, with no take in it

    def scripts(self) -> Html:
        return _data("player", json.dumps(self.player)) if self.player else Html()


def replays_of(digest: Digest) -> Replays:
    replays = Replays()
    chosen = _chosen(digest)
    for issue in tracked(chosen, "Replaying barriers", len(chosen)):
        try:
            replays.figures[issue.number] = _figure(digest, issue, replays)
        except Exception as error:  # An illustration is not worth the findings.
            reason = str(error)[:200] or type(error).__name__
            replays.figures[issue.number] = aside(f"walkon failed to replay this, which changes no verdict: {reason}")
    return replays


def _chosen(digest: Digest) -> list[Issue]:
    """The worst of each kind, and one at a place. Where there is no way on, or no seat, there is nothing to see."""
    chosen: list[Issue] = []
    for issue in digest.issues:
        met = issue.barrier
        if met.kind not in ("gap", "distance") and not any(
            each.barrier.kind == met.kind or math.dist(each.barrier.at, met.at) < _APART for each in chosen
        ):
            chosen.append(issue)
    return chosen[:_MOST]


def _figure(digest: Digest, issue: Issue, replays: Replays) -> Html:
    from walkon.scene.replays import replay

    stopped = [each for each in issue.meetings if each.barrier.effect in STOPPING] or issue.meetings
    # Of those, somebody in a chair: a gait takes many seconds to solve.
    meeting = min(stopped, key=lambda each: not _rides(digest.people[each.row.person]))
    row, person = meeting.row, digest.people[meeting.row.person]
    take = replay(digest.results.site, person.id, person.arguments, row.route, meeting.barrier, _FPS)._take
    stops = meeting.barrier.effect in STOPPING
    words = f"Barrier {issue.number} {'stops' if stops else 'is hard for'} {person.id} ({person.description})."
    source = f"data:image/jpeg;base64,{base64.b64encode(_picture(take, meeting.barrier.at)).decode()}"
    shown = [tag("img", src=source, alt=digest.title(meeting.barrier), width=_SIZE[0], height=_SIZE[1])]
    if page := _page(take):
        (recording,) = _TAKE.findall(page)
        replays.player = page.replace(recording, "@take@", 1)
        label = f"Play the replay of barrier {issue.number}"
        shown += [tag("button", "Play the replay", type="button", aria_label=label, hidden=""), _data(None, recording)]
    return tag("figure", tag("div", shown), tag("figcaption", words), css="replay")


def _rides(person: Person) -> bool:
    aid = read_aid(person.arguments.get("aid"))
    return aid is not None and aid.works_as in CHAIRS


def _picture(take: Take, at: Vec) -> bytes:
    """From behind and to one side, when they are nearest to the barrier."""
    from walkon.render.framing import Angle
    from walkon.render.outlines import HIPS, outlines_of
    from walkon.render.stills import in_the_way, still

    hips = outlines_of(take.actors, np.arange(take.frames)).centres[:, 0, HIPS]
    frame = int(np.linalg.norm((hips - at)[:, ::2], axis=1).argmin())
    person = outlines_of(take.actors, np.array([frame]))
    angle = Angle(person.facing_deg[0, 0] - 125.0, 22.0, _SIZE[0] / _SIZE[1])
    balls = np.add([hips[frame], at], [(0.0, 0.1, 0.0), (0.0, 0.6, 0.0)])
    camera = angle.camera(*angle.fit(balls, 1.2))
    hiding, picture = in_the_way(take.props, person, camera, frame), io.BytesIO()
    take = replace(take, props=tuple(each for each in take.props if each not in hiding))
    still(take, frame, size=_SIZE, view=camera).save(picture, "JPEG", quality=80)
    return picture.getvalue()


def _page(take: Take) -> str:
    from walkon.render.player import require_bundle, write_html

    try:
        require_bundle()
    except InputError:
        return ""
    with tempfile.TemporaryDirectory() as folder:
        write_html(take, path := Path(folder) / "replay.html")
        return path.read_text(encoding="utf-8")


def _data(name: str | None, text: str) -> Html:
    """JSON with no "<" in it cannot end its element."""
    return tag("script", Html(text.replace("<", "\\u003c")), type="application/json", id=name)
