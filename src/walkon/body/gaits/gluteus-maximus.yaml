walkon: 1
about: Weak hip extensors, which the trunk spares by lurching back as the foot lands.
deficits:
  - {deficit: weakness, site: hip-extensors, severity: {0.05: 0.14, 0.2: 0.35, 0.5: 0.64, 0.9: 1}}
  - {deficit: slowness, site: leg, side: both, severity: {0.2: 0.02, 0.5: 0.08, 0.9: 0.22}}
