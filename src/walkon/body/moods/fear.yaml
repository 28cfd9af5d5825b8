walkon: 1
about: Quick short steps, hunched, with the arms drawn up.
side: both
deficits:
  - {deficit: hurry, severity: {1: 0.06}}
  - {deficit: smallness, site: hip, severity: {1: 0.2}}
  - {deficit: smallness, site: arm, severity: {1: 0.8}}
  - {posture: trunk, flexion: {1: 8}}
  - {posture: elbow, flexion: {1: 60}}
