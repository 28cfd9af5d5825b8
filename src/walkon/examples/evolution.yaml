# Three worms race: the best of 400 by selection (red), by CMA-ES (blue) and by chance (grey).
walkon: 1
seconds: 6
effects:
  - {id: evolved, kind: worm, at: [0, 0.8], facing: 90, color: "#c9483a", evolve: {method: selection, budget: 400}}
  - {id: cma, kind: worm, at: [0, 0], facing: 90, color: "#3a70c9", evolve: {method: cma, budget: 400}}
  - {id: random, kind: worm, at: [0, -0.8], facing: 90, color: "#8a8a8a", evolve: {method: random, budget: 400}}
