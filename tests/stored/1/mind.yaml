walkon: 1
activation: continuous      # or binary, or ternary
concepts:
  - {id: near, kind: perceptive, when: {distance: {below: [1, 4]}}}
  - {id: fear}
  - {id: flee, kind: affordance}
  - {id: stay, kind: affordance, bias: 0.7}
links:
  - {from: near, to: fear, weight: 1}
  - {from: fear, to: flee, weight: 0.9, bounds: [0.5, 1.5]}
  - {from: fear, to: stay, weight: -0.8, bounds: [-1, 0]}
effectors:
  speed: {flee: 3, stay: 0}
