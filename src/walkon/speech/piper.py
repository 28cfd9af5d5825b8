"""The natural voice: Piper, which the extra `piper` installs."""

import json
import logging
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from walkon.arrays import Floats
from walkon.errors import InputError
from walkon.paths import inside, named
from walkon.speech import espeak, languages
from walkon.speech.closures import snap_closures
from walkon.speech.passage import Style, Word
from walkon.speech.sound import resample
from walkon.speech.spoken import RATE, Phone, Spoken, word_spans
from walkon.speech.voices import Voice
from walkon.text import read_text

_REPOSITORY = "rhasspy/piper-voices"
_OWN = ("en_US-ljspeech-medium", "en_US-john-medium")  # a woman's and a man's, both trained on public-domain speech
_NAME = re.compile(r"([a-z]{2,3})_([A-Z]{2})-(\w+)-(x_low|low|medium|high)")
_LOUDNESS, _BETWEEN_SENTENCES = 0.6, 0.25
_LAG = 0.02  # seconds by which the model's own times trail its sound, as pocketsphinx hears it
_LONGEST_SENTENCE = 600  # phonemes; the model's time and memory grow with the square
_LENGTH_AND_STRESS = "\u02d0\u02d1\u02c8\u02cc"


def choose(voice: Voice, choice: str, folder: Path | None) -> Voice:
    """The voice with its model, which is a file or is named. `folder` is that of a scene file that names it."""
    if not all(map(find_spec, ("piper", "onnx", "huggingface_hub"))):
        raise InputError("voice 'piper' needs an extra. Install it with: pip install 'walkon[piper]'")
    if not choice:
        path = _fetch(_OWN[voice.maleness > 0.5 and voice.age >= 13], download=True)
    elif choice.lower().endswith(".onnx"):
        path = inside(folder, choice, "scene") if folder else named(Path(), choice)
    else:
        path = _fetch(choice, download=folder is None or choice in _OWN)
    try:
        language = json.loads(read_text(f"{path}.json"))["espeak"]["voice"]
        language = languages.find_language(language) or language
    except (InputError, ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"voice '{path}' needs its description beside it, in {path.name}.json.") from None
    return replace(voice, name=str(path), language=language)


@lru_cache(maxsize=32)
def _fetch(name: str, download: bool) -> Path:
    from huggingface_hub import hf_hub_download

    if not (parts := _NAME.fullmatch(name)):
        raise InputError(f"voice names '{name[:60]}', which is not a .onnx file nor a Piper voice such as {_OWN[1]}.")
    model = f"{parts[1]}/{parts[1]}_{parts[2]}/{parts[3]}/{parts[4]}/{name}.onnx"
    cause = f"a scene file downloads nothing that it names. Use --voice piper:{name} once to fetch it"
    for kept in (True, False) if download else (True,):
        try:
            hf_hub_download(_REPOSITORY, f"{model}.json", local_files_only=kept)
            return Path(hf_hub_download(_REPOSITORY, model, local_files_only=kept))
        except (
            Exception
        ) as error:  # The hub's client raises its own errors, and those of whichever HTTP library it has.
            cause = cause if kept else f"it could not be fetched from huggingface.co ({type(error).__name__})"
    raise InputError(f"voice '{name}' is not on this computer, and {cause}.")


@lru_cache(maxsize=4)
def _model(path: str) -> Any:
    from piper import PiperVoice

    logging.getLogger("piper").setLevel(logging.ERROR)
    try:
        return PiperVoice.load(path, include_alignments=True)
    except Exception as error:  # ONNX has no common class of error.
        raise InputError(f"the Piper voice {path} cannot be loaded: {str(error)[:120]}") from None


def say(words: Sequence[Word], voice: Voice) -> Spoken:
    model = _model(voice.name or str(choose(voice, "", None).name))
    if model.config.espeak_voice.lower().split("-")[0] != voice.language.lower().split("-")[0]:
        note = f"the Piper voice does not speak '{voice.language}', so espeak says those words."
        return replace(espeak.say(words, replace(voice, engine="espeak", name=None)), notes=(note,))
    sounds: list[Floats] = [np.zeros(0, np.float32)]
    phones: list[Phone] = []
    for style, alike in groupby(words, key=lambda word: word.style):
        for sentence in model.phonemize(" ".join(map(_text, alike))):
            for first in range(0, len(sentence), _LONGEST_SENTENCE):
                clock = sum(map(len, sounds)) / RATE
                sound, own = _synthesise(model, sentence[first : first + _LONGEST_SENTENCE], style)
                phones += (phone.shifted(clock) for phone in own)
                sounds.append(sound)
            if sentence[-1:] in (["."], ["?"], ["!"]):
                sounds.append(np.zeros(round(_BETWEEN_SENTENCES * RATE), np.float32))
    samples = np.concatenate(sounds)
    phones = snap_closures(phones, samples, RATE)
    spans = word_spans(words, phones, _first_phones(model, words, phones))
    return Spoken(len(samples) / RATE, spans, tuple(phones), samples)


def _text(word: Word) -> str:
    said = "".join(filter(str.isprintable, word.said)).replace("[[", "")  # Piper takes [[ for the start of phonemes.
    return re.sub(r"(?<=\w)(?=\w)", "-", said.upper()) if word.spelled else said


def _is_phone(symbol: str) -> bool:
    return symbol[0].isalpha() and unicodedata.category(symbol[0]) != "Lm"


def _synthesise(model: Any, phonemes: list[str], style: Style) -> tuple[Floats, list[Phone]]:
    """With no noise, so that it repeats itself. A pitch is had by speaking slowly and playing fast."""
    from piper import SynthesisConfig

    ids = model.config.phoneme_id_map
    phonemes = [symbol for symbol in phonemes if symbol in ids]
    pitch = round(20 * style.pitch * (1.0 + 0.05 * style.emphasis)) / 20
    length = model.config.length_scale * pitch * (1.0 + 0.25 * style.emphasis) / style.rate
    config = SynthesisConfig(length_scale=length, noise_scale=0.0, noise_w_scale=0.0)
    sound, counts = model.phoneme_ids_to_audio(model.phonemes_to_ids(phonemes), config, include_alignments=True)
    if counts is None:
        raise InputError("this Piper voice does not tell how long its phonemes are, so lips cannot follow it.")
    rate = round(model.config.sample_rate * pitch)
    # A padding stands on each side of every phoneme, and belongs half to each neighbour.
    middles = np.maximum((np.cumsum(counts) - counts / 2) / rate - _LAG, 0.0)
    edges = middles[1 + np.cumsum([0, *(len(ids[symbol]) + 1 for symbol in phonemes)])]
    phones: list[Phone] = []
    stressed, joined = False, False
    for symbol, start, end in zip(phonemes, edges[:-1].tolist(), edges[1:].tolist(), strict=True):
        if _is_phone(symbol):
            phones.append(Phone(symbol, phones[-1].end if joined else start, end, stressed))
            stressed, joined = False, True
        elif symbol == "\u02c8":
            stressed = True
        elif symbol != " " and symbol not in _LENGTH_AND_STRESS and not unicodedata.combining(symbol[0]):
            joined = False
        elif joined and symbol != "\u02cc":
            phones[-1] = phones[-1]._replace(end=end)
    gain = _LOUDNESS * style.volume / max(float(np.abs(sound).max()), 1e-3)
    return resample(gain * sound, rate, RATE), phones


def _first_phones(model: Any, words: Sequence[Word], phones: Sequence[Phone]) -> list[int | None]:
    """Piper gives no times of words, so each word's own phonemes are matched with those that were said."""
    alone = [
        [symbol for part in model.phonemize(_text(word)) for symbol in part if _is_phone(symbol)] for word in words
    ]
    expected, said = [symbol for word in alone for symbol in word], [phone.symbol for phone in phones]
    edits = SequenceMatcher(None, expected, said, autojunk=len(said) > 2000).get_opcodes()
    here, there = [0, *(edit[2] for edit in edits)], [0, *(edit[4] for edit in edits)]
    return [round(place) for place in np.interp(np.cumsum([0, *map(len, alone)])[:-1], here, there)]
