# A fountain, whose drops bounce off its plinth and the ground.
walkon: 1
seconds: 5
things:
  - {id: plinth, at: [0, 0], shape: box, size: [0.6, 0.3, 0.6]}
effects:
  - {id: jet, kind: water, at: [0, 0.4, 0]}
  - {id: spray, kind: water, at: [0, 0.4, 0], velocity: [0, 3, 0], spread: 0.75, rate: 700, life: 1.2}
