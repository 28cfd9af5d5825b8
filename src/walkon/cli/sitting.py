"""One sitting at `walkon console`: its clock, its recording, and the commands that only a local user has."""

import re
import sys
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from walkon import arguments
from walkon.agents.console import Console
from walkon.cli.messages import say_warnings
from walkon.errors import InputError
from walkon.scene.recorder import Recorder
from walkon.scene.recording import Recording
from walkon.scene.scene import MOST_POSES, Scene
from walkon.text import MAX_BYTES, decode, read_bytes

OWN_COMMANDS = ("Hear", "Quit")
_HELP = (
    "Hear FILE.wav                    A spoken command\nQuit                             Write the outputs and leave"
)
_PIPE = "<stdin>"
_SHORTEST = 1.0  # seconds of a recording
_LONGEST_LEAP = 60.0  # seconds, when no frame is kept
_NOT_MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:]]>|\Z)", re.DOTALL)
_TAG = re.compile(r"""<(/?)[^\W\d](?:[^<>"']|"[^"<]*"|'[^'<]*')*+(>?)""")


class Sitting:
    def __init__(self, scene: Scene, fps: float, records: bool) -> None:
        self.scene, self.console, self.fps = scene, Console(scene), arguments.number("fps", fps, 1, 1000)
        self.over = False
        self._frames, self._actions = 0, set[str]()
        self._recorder = Recorder(scene._stage, scene._frame, self.fps) if records else None
        self._most_frames = MOST_POSES // len(scene._people)
        self.step(0)

    @property
    def busy(self) -> bool:
        return self.scene._busy()

    @property
    def overfull(self) -> bool:
        """Whether what is planned goes on for longer than the recording can."""
        return self._recorder is not None and self.scene._director.horizon * self.fps > self._most_frames

    def enter(self, line: str) -> None:
        verb, rest = [*line.split(maxsplit=1), "", ""][:2]
        if verb.lower() in ("quit", "exit") and not rest:
            self.over = True
        elif verb.lower() == "hear":
            self._hear(rest.strip().strip("\"'"))
        else:
            reply = self.console.command(line)
            self._actions.update(reply.data.get("actions", ()))
            overview = line.strip().lower() in ("help", "?")
            _show(f"{reply.text}\n{_HELP}" if overview else reply.text, *self.console.observe(()))

    def step(self, frames: int = 1) -> None:
        scene = self.scene
        self._frames += frames
        scene._advance(self._frames / self.fps)
        events = scene.events
        if self._recorder and self._frames <= self._most_frames:
            self._recorder.add({**event, "t": round(float(event["t"] or 0.0), 6)} for event in events)
        say_warnings(event for event in events if event.get("block") not in self._actions)
        _show(*self.console.observe(events))

    def finish(self) -> None:
        """Run the clock until nobody has anything left to do."""
        while self.busy:
            if self.overfull:
                raise InputError(f"this would take the recording past its limit of {MOST_POSES:,} poses.")
            coming = min((self.scene._director.next_time() or 0.0) - self.scene.time, _LONGEST_LEAP)
            self.step(1 if self._recorder else max(int(coming * self.fps), 1))

    def recording(self) -> Recording:
        assert self._recorder
        while self.scene.time < _SHORTEST:
            self.step()
        return Recording(self._recorder.take())

    def _hear(self, name: str) -> None:
        from walkon.agents.voice import MOST_BYTES, hear, names_of

        if not name:
            raise InputError("write Hear FILE, such as Hear command.wav")
        data = read_bytes(Path(name).expanduser(), MOST_BYTES)
        heard = hear(data, names_of(self.scene), source=name)
        _show(f"Heard: {heard}" if heard else f"No command was heard in {name}.")
        if heard:
            self.enter(heard)


def is_unfinished(text: str) -> bool:
    """Whether this is BML whose elements go on in the next line."""
    if not text.lstrip().startswith("<"):
        return False
    if text.rfind("<!--") > text.rfind("-->"):
        return True
    tags = list(_TAG.finditer(_NOT_MARKUP.sub("", text)))
    depth = sum(-1 if tag[1] else not tag[0].endswith("/>") for tag in tags)
    return depth > 0 or (not tags[-1][2] if tags else text.lstrip().startswith(("<?", "<!")))


def run_piped(sitting: Sitting) -> None:
    """The scene's own scripts come first. A line is answered before the next is read, so a program can converse."""
    sitting.finish()
    for number, command in _commands(sys.stdin.buffer) if sys.stdin else ():
        try:
            sitting.enter(command)
            sitting.finish()
        except InputError as error:
            if error.source:
                raise
            raise InputError(error.cause, source=_PIPE, line=number + (error.line or 1) - 1) from None
        if sitting.over:
            return


def _commands(stream: BinaryIO) -> Iterator[tuple[int, str]]:
    """Each with the number of its first line."""
    first, text = 1, ""
    for number, line in enumerate(_lines(stream), 1):
        first, text = first if text else number, f"{text}{line}\n"
        if len(text) > MAX_BYTES:
            raise InputError(
                f"the command is larger than the limit of {MAX_BYTES // 2**20} MB", source=_PIPE, line=first
            )
        if not _may_end(text, line) or is_unfinished(text):
            continue
        yield first, text
        text = ""
    if text and _NOT_MARKUP.sub("", text).strip():
        yield first, text


def _may_end(text: str, line: str) -> bool:
    """Spares a long block from being searched again at every line."""
    if len(text) < 10_000 or not (root := _TAG.search(_NOT_MARKUP.sub("", text[:10_000]))):
        return True
    return f"</{root[0][1:].rstrip('>').split()[0]}" in line


def _lines(stream: BinaryIO) -> Iterator[str]:
    # UTF-16, which PowerShell writes, cannot be split into lines before it is decoded.
    wide = isinstance(stream, BufferedReader) and b"\0" in stream.peek(4)[:4]
    while data := stream.read(MAX_BYTES + 2) if wide else stream.readline(MAX_BYTES + 2):
        yield from decode(data, _PIPE).removesuffix("\n").split("\n")


def _show(*lines: object) -> None:
    for line in filter(None, lines):
        print(line, flush=True)
