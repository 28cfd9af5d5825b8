walkon: 1
about: Every movement is smaller while its rhythm is kept, with rigidity, a stoop and a tremor at rest.
side: both
deficits:
  - {deficit: smallness, site: hip, side: both, severity: {0.2: 0.11, 0.5: 0.29, 0.9: 0.7}}
  - {deficit: smallness, site: knee, side: both, severity: {0.2: 0.05, 0.5: 0.14, 0.9: 0.3}}
  - {deficit: smallness, site: ankle, side: both, severity: 0.3}
  - {deficit: slowness, site: leg, side: both, severity: {0.2: 0.01, 0.5: 0.04, 0.9: 0.05}}
  - {posture: knee, side: both, flexion: {0.2: 2, 0.5: 5, 0.9: 7}}
  - {posture: trunk, flexion: {0.2: 5, 0.5: 12, 0.9: 22}}
  - {posture: neck, flexion: 5}
  - {deficit: stiffness, site: trunk, severity: 0.5}
  - {deficit: stiffness, site: neck, severity: 0.4}
  - {deficit: smallness, site: neck, severity: 0.45}
  - {deficit: smallness, site: arm, severity: {0.2: 0.45, 0.5: 0.6, 0.9: 0.8}}
  - {deficit: smallness, site: arm, side: other, severity: {0.2: 0.1, 0.5: 0.5, 0.9: 0.78}}
  - {deficit: slowness, site: arm, side: both, severity: 0.35}
  - {deficit: rest-tremor, site: hand, severity: 0.5}
  - {posture: elbow, side: both, flexion: 28}
  - {deficit: festination, severity: {0.4: 0, 0.9: 0.8}}
  - {deficit: freezing, severity: {0.45: 0, 0.9: 0.8}}
