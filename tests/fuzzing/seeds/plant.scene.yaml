walkon: 1
seconds: 1
effects:
  - kind: plant
    axiom: A(0.3)
    steps: 2
    rules:
      - {match: A(l), when: light > 0.3, chance: 2, to: "F(l * soil, 0.01) [+(30) A(0.7 * l)] /(90) [-(30) A(0.7 * l)]"}
      - {match: A(l), after: "F(long, wide)", to: L(long)}
  - {kind: cloth, at: [0, 1, 0], size: [0.2, 0.2], pinned: top}
  - {kind: worm, at: [1, 1], food: [[2, 2]]}
