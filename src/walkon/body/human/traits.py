"""What a user may say about a person's body and looks."""

from dataclasses import dataclass
from numbers import Integral, Real

from walkon.errors import InputError, suggest

HAIR_STYLES = ("crop", "side-part", "curly", "bob", "long", "bun", "ponytail", "receding", "bald")

_SEXES = {"female": 0.0, "male": 1.0}
_RANGES = {
    "height": (0.7, 2.3, " (metres)"),
    "age": (2.0, 110.0, " (years)"),
    "weight": (6.0, 250.0, " (kilograms)"),
    "skin_tone": (0.0, 1.0, " (lightest to darkest)"),
}
_COLORS = ("hair_color", "top_color", "trousers_color", "shoe_color")


@dataclass(frozen=True, slots=True)
class Traits:
    """A description of a person. What is left out is typical, or is picked by `variant`."""

    height: float | None = None  # metres from the floor to the crown of the skull, in shoes
    age: float | None = None  # years; 35, or a child's age where the height is a child's
    sex: str | float = "female"  # "female", "male", or from 0 (female) to 1 (male)
    weight: float | None = None  # kilograms
    skin_tone: float | None = None  # from 0 (lightest) to 1 (darkest)
    hair: str | None = None  # one of HAIR_STYLES
    hair_color: str | None = None  # each colour is a CSS name or #rrggbb
    top_color: str | None = None
    trousers_color: str | None = None
    shoe_color: str | None = None
    variant: int = 0

    def __post_init__(self) -> None:
        for name, (low, high, meaning) in _RANGES.items():
            value = getattr(self, name)
            if value is not None:
                if not _within(value, low, high):
                    raise InputError(f"{name} is {value!r}; it must be a number from {low:g} to {high:g}{meaning}.")
                object.__setattr__(self, name, float(value))
        object.__setattr__(self, "sex", _checked_sex(self.sex))
        if self.hair is not None:
            object.__setattr__(self, "hair", _checked_hair(self.hair))
        for name in _COLORS:
            if getattr(self, name) is not None:
                _check_color(name, getattr(self, name))
        if isinstance(self.variant, bool) or not isinstance(self.variant, Integral):
            raise InputError(f"variant is {self.variant!r}; it must be a whole number.")
        object.__setattr__(self, "variant", int(self.variant))

    @property
    def maleness(self) -> float:
        """`sex` as a number, from 0 (female) to 1 (male)."""
        return _SEXES[self.sex] if isinstance(self.sex, str) else self.sex


def _within(value: object, low: float, high: float) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and value <= high and not value < low


def _checked_sex(sex: str | float) -> str | float:
    if isinstance(sex, str) and sex.casefold() in _SEXES:
        return sex.casefold()
    if _within(sex, 0.0, 1.0):
        return float(sex)
    raise InputError(f"sex is {sex!r}; it must be 'female', 'male' or a number from 0 (female) to 1 (male).")


def _checked_hair(hair: object) -> str:
    style = hair.casefold().replace("_", "-").replace(" ", "-") if isinstance(hair, str) else ""
    if style not in HAIR_STYLES:
        raise InputError(f"hair is {hair!r}, which is not a hair style. {suggest(style, HAIR_STYLES)}")
    return style


def _check_color(name: str, color: object) -> None:
    from PIL import ImageColor  # Most people are given no colour, and Pillow is slow to import.

    problem = f"{name} is {color!r}; it must be a CSS colour name, such as 'teal', or '#rrggbb'."
    if not isinstance(color, str):
        raise InputError(problem)
    try:
        channels = ImageColor.getrgb(color)
    except ValueError:
        raise InputError(problem) from None
    if max(channels) > 255:
        raise InputError(problem)
