walkon: 1
about: Less push from the ankles, less hip extension and less balance. Mild is a fit person of 70, and severe is frail.
side: both
deficits:
  - {deficit: smallness, site: hip, severity: {0.2: 0.05, 0.5: 0.19, 0.9: 0.36}}
  - {deficit: weakness, site: plantarflexors, severity: {0.2: 0.08, 0.5: 0.2, 0.9: 0.45}}
  - {deficit: imbalance, severity: {0.2: 0.03, 0.5: 0.1, 0.9: 0.27}}
  - {deficit: incoordination, site: leg, severity: {0.2: 0.01, 0.5: 0.06, 0.9: 0.22}}
  - {posture: trunk, flexion: {0.2: 2, 0.5: 5, 0.9: 10}}
  - {posture: knee, flexion: {0.2: 1, 0.5: 3, 0.9: 7}}
  - {deficit: stiffness, site: trunk, severity: 0.25}
  - {deficit: smallness, site: arm, severity: 0.2}
  - {deficit: fatigue, severity: {0.45: 0, 0.9: 0.4}}
