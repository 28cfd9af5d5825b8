# A tree, a bush by a wall, and flowers on good soil and poor grow toward a lamp.
walkon: 1
seconds: 8
place:
  walls: [{id: wall, from: [2.5, -0.7], to: [2.5, 0.7], level: 0, height: 1.4}]
things:
  - {id: lamp, at: [-2.6, 1.9, 1]}
effects:
  - {id: tree, kind: tree, at: [0.3, -0.8], seconds: 6}
  - {id: bush, kind: bush, at: [2.1, 0.2], seconds: 6}
  - {id: flower, kind: flower, at: [-1.2, 1], light: lamp, seconds: 6}
  - {id: stunted, kind: flower, at: [-0.5, 1.2], light: lamp, soil: 0.5, color: "#d04080", seconds: 6}
