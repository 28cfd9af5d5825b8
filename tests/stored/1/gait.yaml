walkon: 1
about: A weak calf, and a knee that stiffens with it.
side: right
severity: 0.6
deficits:
  - {deficit: weakness, site: plantarflexors, severity: 0.3}
  - {joint: knee, flexion: {0.2: [0, 100], 0.8: [10, 40]}}
  - deficit: stiffness
    site: hip
    side: other
    severity: 0.2
forms:
  plain: []
  sore-heel:
    - {deficit: pain, site: heel}
