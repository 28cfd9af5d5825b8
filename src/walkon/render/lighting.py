"""A portrait studio's lights, which keep their places about the camera: a warm key, a cool sky and a rim."""

import math
from typing import NamedTuple, TypeAlias

from walkon.arrays import Floats
from walkon.geometry.lanes import LANES, Lanes, least, load, most, store
from walkon.geometry.rigid import Vec, add, dot, sub, unit
from walkon.kernels import kernel
from walkon.render.camera import Camera, direction
from walkon.render.fragments import COLOR, KEY_LIGHT, NORMAL, POSITION, ROUGHNESS, SKIN, SKY_LIGHT, Fragments

_Vectors: TypeAlias = tuple[Lanes, Lanes, Lanes]

KEY_PENUMBRA, SKY_PENUMBRA = 0.036, 0.14  # metres
# A broad light shines round a blocker that is far off: at this many metres, a shadow is half as dark.
KEY_REACH, SKY_REACH = 1.6, 0.25

# Linear red, green and blue.
_KEY = (0.97, 0.905, 0.82)
_FILL = (0.17, 0.185, 0.215)
_SKY = (0.27, 0.295, 0.34)
_BOUNCE = (0.21, 0.195, 0.18)  # from the floor
_RIM = (0.50, 0.53, 0.58)
_SKIN_WRAP = (0.42, 0.26, 0.20)  # Red light travels furthest under skin, so it reaches furthest round a cheek.
_CLOTH_WRAP = 0.12
_NAP = 0.1  # Fibres catch light at the edge of a sleeve or leg, which sets one dark leg off from the other.
_REFLECTANCE = 0.04  # of anything but metal, head on


class Lights(NamedTuple):
    """Unit vectors toward the lights."""

    key: Vec
    fill: Vec
    rim: Vec


def lights_for(camera: Camera) -> Lights:
    right = camera.axes()[0]
    bearing = math.degrees(math.atan2(-right[2], right[0]))

    def toward(turn_deg: float, elevation_deg: float) -> Vec:
        x, y, z = direction(bearing + turn_deg, elevation_deg)
        return x, y, z

    # The camera prefers people who face to its right, so the key is on that side.
    return Lights(key=toward(42.0, 40.0), fill=toward(-24.0, 24.0), rim=toward(-140.0, 28.0))


def light(fragments: Fragments, lights: Lights, eye: Floats) -> None:
    """Replace each fragment's colour by the light that it sends to the eye, tone-mapped to lie from 0 to 1."""
    _light(fragments.table, fragments.count, lights.key, lights.fill, lights.rim, (eye[0], eye[1], eye[2]))


@kernel
def _highlight(normal: _Vectors, to_eye: _Vectors, to_light: Vec, roughness: Lanes) -> Lanes:
    """GGX with Kelemen's visibility term, times the cosine. The light has some size, so that a glint has too."""
    halfway = unit(add(to_eye, to_light))
    spread = roughness * roughness * roughness * roughness + 0.003
    aligned, square_on = dot(normal, halfway), most(dot(to_eye, halfway), 0.3)
    lobe = aligned * aligned * (spread - 1.0) + 1.0
    glancing = (1.0 - square_on) * (1.0 - square_on)
    fresnel = _REFLECTANCE + glancing * glancing * (1.0 - square_on)
    return most(dot(normal, to_light), 0.0) * fresnel * spread / (4.0 * lobe * lobe * square_on * square_on)


@kernel
def _light(table: Floats, count: int, key: Vec, fill: Vec, rim: Vec, eye: Vec) -> None:
    for at in range(0, count, LANES):
        position = load(table, POSITION, at), load(table, POSITION + 1, at), load(table, POSITION + 2, at)
        normal = load(table, NORMAL, at), load(table, NORMAL + 1, at), load(table, NORMAL + 2, at)
        roughness, skin = load(table, ROUGHNESS, at), load(table, SKIN, at)
        keyed, unblocked = load(table, KEY_LIGHT, at), load(table, SKY_LIGHT, at)
        to_eye = unit(sub(eye, position))
        edge = 1.0 - least(most(dot(normal, to_eye), 0.0), 1.0)
        upward = 0.5 + 0.5 * normal[1]
        # Even a hollow that the sky cannot see gets some light, and the floor hides some from a shoe.
        ambient = (0.35 + 0.65 * unblocked) * least(0.75 + most(position[1], 0.0) * 2.0 + 0.25 * upward, 1.0)
        filled = most(dot(normal, fill), 0.0) * unblocked
        rimmed = most(dot(normal, rim) + 0.15, 0.0) * edge * unblocked
        key_gloss = _highlight(normal, to_eye, key, roughness) * keyed * 1.15
        fill_gloss = _highlight(normal, to_eye, fill, roughness) * unblocked * 2.0
        # What a surface mirrors does not depend on its colour, and it is this that models dark skin and cloth.
        mirrored = 0.008 + edge * edge * (edge * 0.22 * (1.0 - roughness) + _NAP * roughness * roughness * (1.0 - skin))
        to_key = dot(normal, key)
        for channel in range(3):
            wrap = _CLOTH_WRAP + skin * (_SKIN_WRAP[channel] - _CLOTH_WRAP)
            lit = most(to_key + wrap, 0.0) / (1.0 + wrap)
            lit = lit * lit * (1.0 + wrap) / (lit + wrap)  # Ease into the shade, with no visible line.
            bled = keyed + keyed * (1.0 - keyed) * (wrap - _CLOTH_WRAP) * 2.0
            around = (_BOUNCE[channel] + upward * (_SKY[channel] - _BOUNCE[channel])) * ambient
            diffuse = _KEY[channel] * lit * bled + _FILL[channel] * filled + around + _RIM[channel] * rimmed
            gloss = _KEY[channel] * key_gloss + _FILL[channel] * fill_gloss
            gloss = gloss + mirrored * (around + _RIM[channel] * rimmed * 2.0)
            sent = load(table, COLOR + channel, at) * diffuse + gloss
            # Straight through the middle tones, so colours stay true, with a soft shoulder up to white.
            store(table, COLOR + channel, at, sent / math.sqrt(math.sqrt(1.0 + sent * sent * sent * sent)))
