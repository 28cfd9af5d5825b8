# Smoke rises from a bin, drifts on the wind, and parts round somebody who walks through it.
walkon: 1
seconds: 7
things:
  - {id: bin, at: [0, 0], shape: box, size: [0.35, 0.45, 0.35]}
people:
  - {id: ana, at: [1.1, -2], script: '<locomotion target="1.1 1.6" start="2"/>'}
effects:
  - {id: smoke, kind: smoke, at: bin, wind: [0.45, 0, 0]}
