walkon: 1
about: Upright and brisk, with a long stride.
side: both
deficits:
  - {deficit: hurry, severity: {1: 0.05}}
  - {deficit: long-steps, severity: {1: 0.03}}
  - {posture: trunk, flexion: {1: -4}}
  - {posture: neck, flexion: {1: -6}}
