walkon: 1
about: Slow and slumped, with the head down and little swing in the arms.
side: both
deficits:
  - {deficit: slowness, site: leg, severity: {1: 0.35}}
  - {deficit: smallness, site: arm, severity: {1: 0.7}}
  - {posture: trunk, flexion: {1: 12}}
  - {posture: neck, flexion: {1: 22}}
