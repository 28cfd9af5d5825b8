walkon: 1
about: Steps whose length, place and timing go astray, over a wide base.
side: both
deficits:
  - {deficit: incoordination, site: leg, side: both, severity: {0.2: 0.3, 0.5: 0.54, 0.9: 0.9}}
  - {deficit: imbalance, side: both, severity: {0.2: 0.185, 0.5: 0.45, 0.9: 0.81}}
  - {deficit: slowness, site: leg, side: both, severity: {0.2: 0.08, 0.5: 0.15, 0.9: 0.38}}
forms:
  cerebellar:
    - {deficit: incoordination, site: trunk, severity: 0.5}
    - {deficit: incoordination, site: arm, severity: 0.45}
    - {deficit: action-tremor, site: arm, severity: 0.4}
  sensory:
    - {deficit: numbness, severity: 0.5}
    - {deficit: incoordination, site: trunk, severity: 0.3}
