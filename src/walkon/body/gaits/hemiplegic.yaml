walkon: 1
about: Weakness and spasticity down one side, as after a stroke.
deficits:
  - {deficit: weakness, site: plantarflexors, severity: {0.2: 0.4, 0.5: 0.65, 0.9: 0.9}}
  - {deficit: weakness, site: dorsiflexors, severity: {0.2: 0.05, 0.5: 0.15, 0.9: 0.33}}
  - {deficit: weakness, site: hip-flexors, severity: 0.35}
  - {posture: ankle, flexion: {0.2: -3, 0.5: -5, 0.9: -9}}
  - {deficit: stiffness, site: ankle, severity: 0.35}
  - {posture: hip, rotation: -8}
  - {deficit: imbalance, severity: {0.2: 0.2, 0.5: 0.48, 0.9: 0.85}}
  - {deficit: circumduction, severity: {0.2: 0.02, 0.5: 0.11, 0.9: 0.14}}
  - {deficit: weakness, site: plantarflexors, side: other, severity: 0.25}
  - {deficit: smallness, site: hip, side: both, severity: {0.2: 0.1, 0.5: 0.16, 0.9: 0.2}}
  - {deficit: slowness, site: leg, side: both, severity: {0.2: 0.0, 0.5: 0.15, 0.9: 0.38}}
  - {deficit: weakness, site: arm, severity: {0.2: 0.25, 0.5: 0.55, 0.9: 0.88}}
  - {deficit: stiffness, site: arm, severity: {0.2: 0.4, 0.5: 0.7, 0.9: 0.9}}
  - {deficit: slowness, site: arm, severity: 0.45}
  - {posture: elbow, flexion: {0.2: 18, 0.5: 44, 0.9: 76}, rotation: 25}
  - {posture: shoulder, abduction: -3, rotation: 28}
  - {posture: wrist, flexion: 24}
strategies:
  knee-snaps-back:
    - {deficit: stiffness, site: knee, severity: {0.2: 0.19, 0.5: 0.28, 0.9: 0.62}}
    - {deficit: knee-snap, severity: {0.2: 0.3, 0.5: 0.6, 0.9: 0.9}}
  knee-stays-bent:
    - {deficit: stiffness, site: knee, severity: {0.2: 0.26, 0.5: 0.6, 0.9: 0.92}}
    - {posture: knee, flexion: {0.2: 6, 0.5: 12, 0.9: 16}}
