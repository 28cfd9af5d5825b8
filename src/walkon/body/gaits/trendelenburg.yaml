walkon: 1
about: Weak hip abductors, which cannot hold the pelvis level over that leg.
deficits:
  - {deficit: weakness, site: hip-abductors, severity: {0.05: 0.13, 0.2: 0.28, 0.5: 0.5, 0.9: 0.8}}
strategies:
  trunk-lean: []
  pelvic-drop:
    - {deficit: pelvic-drop, severity: {0.01: 1, 1: 1}}
