"""The files that a model refers to, and its pictures as textures."""

import io
import os
import warnings
from pathlib import Path

from PIL import Image

from walkon.errors import InputError
from walkon.geometry.mesh import Texture
from walkon.paths import lies_in, named

MOST_PIXELS = 8192 * 8192
MOST_PICTURE_BYTES = 256 * 2**20
_FORMATS = ("PNG", "JPEG", "WEBP", "TGA", "BMP", "TIFF", "GIF", "DDS")


def beside(model: Path, reference: str, *, search: bool = False) -> Path:
    """The file that a model names, in any letter case, in or below the model's folder.

    With `search`, a path from the author's own computer is tried by its last parts, and in the usual subfolders.
    """
    folder = model.absolute().parent.resolve()
    steps = [step for step in reference.replace("\\", "/").split("/") if step not in ("", ".")]
    outside = reference.startswith(("/", "\\")) or ":" in reference or os.path.normpath("/".join(steps))[:2] == ".."
    tries = [] if outside else [list(Path(os.path.normpath("/".join(steps))).parts)]
    if search:
        tries += [steps[-last:] for last in (3, 2, 1)]
        tries += [[sub, *steps[-1:]] for sub in ("textures", "images", f"{model.stem}.fbm")]
    for attempt in tries:
        if lies_in(folder, found := named(folder, Path(*attempt))) and os.path.isfile(found):  # noqa: PTH113
            return found
    if outside and not search:
        raise InputError(f"'{reference[:200]}' is outside the file's folder, and walkon reads nothing from there")
    raise InputError(f"there is no '{reference[:200]}' in the file's folder")


def as_texture(data: bytes) -> tuple[Texture, bool]:
    """A picture as PNG or JPEG, and whether any of it is see-through."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            if image.format == "JPEG" and image.mode != "CMYK":
                image.draft("RGB", (1, 1))
                image.load()
                return Texture(data, "image/jpeg"), False
            pixels = image.convert("RGBA")
            clear = pixels.getchannel("A").getextrema() != (255, 255)
            if image.format != "PNG":
                stored = io.BytesIO()
                (pixels if clear else pixels.convert("RGB")).save(stored, "PNG", compress_level=3)
                data = stored.getvalue()
            return Texture(data, "image/png"), clear
    except Image.DecompressionBombError:
        raise InputError(f"it has more than the limit of {MOST_PIXELS:,} pixels") from None
    except (OSError, ValueError, SyntaxError, EOFError, NotImplementedError):
        raise InputError(f"it is damaged, or is none of {', '.join(_FORMATS)}") from None
