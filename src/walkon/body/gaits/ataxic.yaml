walkon: 1
about: Steps whose length, place and timing go astray, over a wide base.
side: both
deficits:
  - {deficit: incoordination, site: leg, side: both, severity: {0.2: 0.25, 0.5: 0.52, 0.9: 0.9}}
  - {deficit: imbalance, side: both, severity: {0.2: 0.22, 0.5: 0.5, 0.9: 0.88}}
  - {deficit: slowness, site: leg, side: both, severity: {0.2: 0.06, 0.5: 0.12, 0.9: 0.33}}
forms:
  cerebellar:
    - {deficit: incoordination, site: trunk, severity: 0.5}
    - {deficit: incoordination, site: arm, severity: 0.45}
    - {deficit: action-tremor, site: arm, severity: 0.4}
  sensory:
    - {deficit: numbness, severity: 0.5}
    - {deficit: incoordination, site: trunk, severity: 0.3}
