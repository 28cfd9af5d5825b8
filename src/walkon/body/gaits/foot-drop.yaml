walkon: 1
about: Weak dorsiflexors, so that the foot hangs in swing and slaps down.
deficits:
  - {deficit: weakness, site: dorsiflexors, severity: {0.2: 0.19, 0.5: 0.385, 0.9: 0.8}}
  - {deficit: slowness, site: leg, side: both, severity: {0.2: 0.01, 0.5: 0.07, 0.9: 0.17}}
