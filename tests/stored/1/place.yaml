walkon: 1
floors:
  - {id: street, outline: [[0, 0], [10, 0], [10, 4], [0, 4]], level: 0}
  - {id: shop, outline: [[10, 0], [16, 0], [16, 4], [10, 4]], level: 0.15}
walls:
  - {id: front, from: [10, 0], to: [10, 4], thickness: 0.2}
doors:
  - {id: entrance, wall: front, at: [10, 2], width: 0.65}
obstacles:
  - {id: bin, at: [6, 3.5], size: 0.4}
seats:
  - {id: bench, at: [14, 3.5], facing: 180}
