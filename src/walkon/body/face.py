"""The 52 face shapes, under ARKit's names. Left and right are the person's own."""


def _sided(*stems: str) -> tuple[str, ...]:
    return tuple(stem + side for stem in stems for side in ("Left", "Right"))


FACE_SHAPES = (
    *_sided("eyeBlink", "eyeLookDown", "eyeLookIn", "eyeLookOut", "eyeLookUp", "eyeSquint", "eyeWide"),
    *_sided("browDown", "browOuterUp"),
    "browInnerUp",
    *_sided("cheekSquint", "noseSneer"),
    "cheekPuff",
    *_sided("jaw"),
    "jawForward",
    "jawOpen",
    *_sided("mouth", "mouthSmile", "mouthFrown", "mouthDimple", "mouthStretch", "mouthPress"),
    *_sided("mouthLowerDown", "mouthUpperUp"),
    "mouthClose",
    "mouthFunnel",
    "mouthPucker",
    "mouthRollLower",
    "mouthRollUpper",
    "mouthShrugLower",
    "mouthShrugUpper",
    "tongueOut",
)
