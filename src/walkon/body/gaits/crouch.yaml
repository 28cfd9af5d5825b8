walkon: 1
about: Knees and hips that do not straighten, as in some forms of cerebral palsy.
side: both
deficits:
  - {joint: knee, flexion: {0.02: [5, 144], 0.2: [21, 144], 0.5: [38, 144], 0.9: [56, 144]}}
  - {posture: hip, rotation: 14, abduction: -1}
  - {deficit: weakness, site: plantarflexors, severity: 0.45}
  - {posture: trunk, flexion: 6}
  - {posture: elbow, flexion: 14}
  - {deficit: slowness, site: leg, side: both, severity: {0.2: 0.04, 0.5: 0.04, 0.9: 0.1}}
