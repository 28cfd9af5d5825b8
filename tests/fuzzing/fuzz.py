"""Fuzzes one parser with atheris: python tests/fuzzing/fuzz.py KIND [SECONDS [MORE SEEDS ...]].

An input that raises anything but walkon's own error, or takes over ten CPU seconds, is kept in `findings`.
"""

import hashlib
import os
import random
import re
import shutil
import signal
import sys
import tempfile
import traceback
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import atheris
from parsers import FINDINGS, parse, seeds_of

_WORD = re.compile(rb"-?[0-9.]+(?:e-?[0-9]+)?|[A-Za-z_][\w:-]*|\"[^\"\n]{0,80}\"|\[[^\[\]\n]{0,80}\]|\{[^{}\n]{0,80}\}")
_ODD = b'0 -1 1 2 255 65536 1e9 4294967296 1e308 -1e308 1e-320 nan inf null true [] {} "" [[]] [0]'.split()
_ODD.append(b"9" * 20)
_PATIENCE = 10


class Hang(BaseException):
    pass


def _give_up(*_):
    raise Hang


def mutate(data, most, seed):
    """Whole words and lines too, since a changed byte seldom gets past the syntax."""
    chance, words, lines = random.Random(seed), list(_WORD.finditer(data)), data.split(b"\n")
    if not words or chance.random() < 0.25:
        return atheris.Mutate(data, most)
    if chance.random() < 0.25:
        at = chance.randrange(len(lines))
        lines[at : at + 1] = chance.choice(([], [lines[at], chance.choice(lines)]))
        return b"\n".join(lines)[:most]
    word, new = chance.choice(words), chance.choice((b"", chance.choice(words)[0], *chance.sample(_ODD, 2)))
    if data.startswith(b"glTF"):  # Its chunks have lengths.
        new = new[: len(word[0])].ljust(len(word[0]))
    return (data[: word.start()] + new + data[word.end() :])[:most]


def without_kernels():
    """numba cannot compile what atheris has instrumented."""
    package = Path(find_spec("walkon").origin).parent
    modules = {".".join(path.relative_to(package.parent).with_suffix("").parts): path for path in package.rglob("*.py")}
    return [name for name, path in modules.items() if re.search(r"numba|walkon.kernels", path.read_text("utf-8"))]


def main(kind, seconds="120", *more):
    folder, seen = Path(tempfile.mkdtemp(prefix="walkon-fuzz-")), set()
    (inputs := folder / "inputs").mkdir()
    for number, seed in enumerate([*seeds_of(kind), *map(Path, more)]):
        shutil.copy(seed, inputs / str(number))

    def attempt(data):
        signal.setitimer(signal.ITIMER_VIRTUAL, _PATIENCE)
        try:
            with suppress(WalkonError):
                parse(kind, data, folder)
        except (Exception, Hang) as error:
            own = [frame for frame in traceback.extract_tb(error.__traceback__) if f"walkon{os.sep}" in frame.filename]
            if (place := f"{type(error).__name__} at {own[-1].filename}:{own[-1].lineno}") not in seen:
                seen.add(place)
                (kept := FINDINGS / f"{hashlib.sha256(data).hexdigest()[:8]}.{kind}").write_bytes(data)
                print(f"{kept.name}: {place}: {str(error)[:100]}", flush=True)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    signal.signal(signal.SIGVTALRM, _give_up)
    FINDINGS.mkdir(exist_ok=True)
    with atheris.instrument_imports(include=["walkon"], exclude=without_kernels()):
        from walkon.errors import WalkonError

        for seed in inputs.iterdir():  # Importing and compiling are no hang.
            with suppress(WalkonError):
                parse(kind, seed.read_bytes(), folder)
        options = f"-max_total_time={seconds}", "-timeout=120", f"-artifact_prefix={folder}/", "-max_len=65536"
        atheris.Setup([sys.argv[0], str(inputs), *options], attempt, custom_mutator=mutate)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
