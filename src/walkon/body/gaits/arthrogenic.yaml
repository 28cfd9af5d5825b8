walkon: 1
about: A stiff joint, which makes the leg too long to swing.
deficits:
  - {deficit: circumduction, severity: {0.2: 0.1, 0.9: 0.5}}
forms:
  knee:
    - {joint: knee, flexion: {0.02: [0, 64], 0.2: [0, 46], 0.5: [0, 31], 0.9: [0, 12]}}
  hip:
    - {joint: hip, flexion: {0.02: [-20, 40], 0.2: [-10, 24], 0.5: [-2, 20], 0.9: [8, 16]}}
