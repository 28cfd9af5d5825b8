# The lecture's worm, of 42 masses and 20 muscles, creeps to its food.
walkon: 1
seconds: 20
things:
  - {id: apple, at: [1.9, 0.5], shape: ball}
effects:
  - {id: worm, kind: worm, length: 0.6, facing: 110, food: apple}
