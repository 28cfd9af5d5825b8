"""A speaker's personality, as changes to the behaviours that show their intentions. The gains are model-labelled."""

from dataclasses import dataclass

from walkon.behavior.languages.lexicon import fold

_WARM = ("smile", "smilesmall", "joy", "happy", "politeness", "interest")
_COLD = ("frown", "anger", "angry", "disgust", "contempt", "lowerbrows", "boredom")
# The words that FML's <personality type> may have, as agreeableness and activity.
TYPES = {
    **dict.fromkeys(("agreeable", "friendly"), (0.8, 0.0)),
    **dict.fromkeys(("disagreeable", "unfriendly", "hostile"), (-0.8, 0.0)),
    **dict.fromkeys(("active", "extravert", "extrovert"), (0.0, 0.8)),
    **dict.fromkeys(("passive", "introvert"), (0.0, -0.8)),
    "neutral": (0.0, 0.0),
}
_SPEAKERS = {
    **{word: {"gender": "male"} for word in ("male", "man")},
    **{word: {"gender": "female"} for word in ("female", "woman")},
    "child": {"age": "8"},
}


@dataclass(frozen=True, slots=True)
class Personality:
    agreeableness: float = 0.0  # both from -1 to 1
    activity: float = 0.0
    voice: str | None = None

    def gesture(self) -> dict[str, str]:
        """Expressivity values. One that would be 0 is left to the person's own style."""
        kind, active = self.agreeableness, self.activity
        values = {
            "spc": 0.7 * active,
            "tmp": 0.5 * active,
            "pwr": 0.5 * active - 0.3 * kind,
            "opn": 0.6 * kind,
            "fld": 0.4 * kind,
            "ten": -0.4 * kind,
        }
        return {name: f"{value:.3g}" for name, value in values.items() if value}

    def gain(self, kind: str, lexeme: str) -> float:
        """A factor on the amount of a face or of a movement of the head."""
        if kind == "head":
            return 1.0 + 0.4 * self.activity
        warmth = (fold(lexeme) in _WARM) - (fold(lexeme) in _COLD)
        return 1.0 + 0.5 * warmth * self.agreeableness if kind.startswith("face") else 1.0

    def rate(self) -> str | None:
        return f"{15 * self.activity:+.0f}%" if self.activity else None

    def speaker(self) -> dict[str, str]:
        """The attributes of SSML's <voice>."""
        return _SPEAKERS.get(self.voice.lower(), {"name": self.voice}) if self.voice else {}
