# A snake winds along on scales that grip sideways, shuns a person and finds its food.
walkon: 1
seconds: 20
things:
  - {id: egg, at: [4.6, 1.2], shape: ball}
people:
  - {id: ana, at: [2, -1.2], script: '<gazeShift target="2 0 0.8"/>'}
effects:
  - {id: snake, kind: snake, length: 1.4, facing: 90, food: [egg], threats: [ana]}
