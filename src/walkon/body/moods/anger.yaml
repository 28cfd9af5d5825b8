walkon: 1
about: Fast, leaning in, with bent arms.
side: both
deficits:
  - {deficit: hurry, severity: {1: 0.1}}
  - {posture: trunk, flexion: {1: 6}}
  - {posture: elbow, flexion: {1: 25}}
