# A camp fire at dusk, with sparks and smoke.
walkon: 1
seconds: 5
things:
  - {id: log, at: [0, 0], facing: 30, shape: table, size: [0.7, 0.06, 0.1]}
  - {id: other, at: [0, 0], facing: 110, shape: table, size: [0.7, 0.09, 0.1]}
people:
  - {id: ana, at: [-1.1, -0.5], facing: 65, script: '<gazeShift target="0 0.4 0"/>'}
effects:
  - {id: fire, kind: fire, at: [0, 0.1, 0], collides: false}
  - {id: sparks, kind: fire, at: [0, 0.3, 0], rate: 25, life: [0.8, 1.5], size: 0.004, opacity: 1, drawn: streaks, pull: 0}
  - {id: smoke, kind: smoke, at: [0, 0.9, 0], rate: 50, life: 1.8, opacity: 0.07}
  - {id: dusk, kind: light, color: "#3a4058"}
