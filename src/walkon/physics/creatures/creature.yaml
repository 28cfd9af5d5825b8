# A creature's map. Its weights are model-labelled. Bearings are in radians, and positive to the left.
walkon: 1
activation: continuous
gain: 6
concepts:
  - {id: food_left, kind: perceptive, when: {food: {above: [-0.15, 0.6]}, smell: {above: [0, 1]}}}
  - {id: food_right, kind: perceptive, when: {food: {below: [-0.6, 0.15]}, smell: {above: [0, 1]}}}
  - {id: threat_left, kind: perceptive, when: {threat: {above: [-0.01, 0.01], below: [2.2, 3.1]}, danger: {above: [0, 0.3]}}}
  - {id: threat_right, kind: perceptive, when: {threat: {above: [-3.1, -2.2], below: [-0.01, 0.01]}, danger: {above: [0, 0.3]}}}
  - {id: school_left, kind: perceptive, when: {school: {above: [-0.15, 0.7]}, company: {above: [0, 1]}}}
  - {id: school_right, kind: perceptive, when: {school: {below: [-0.7, 0.15]}, company: {above: [0, 1]}}}
  - {id: behind, kind: perceptive, when: {lag: {above: [-0.7, 0.7]}}}
  - {id: fear, when: {danger: {above: [0, 0.4]}}}
  - {id: left, kind: motor}
  - {id: right, kind: motor}
  - {id: straight, kind: motor, bias: 0.25}
  - {id: dart, kind: motor}
  - {id: cruise, kind: motor, bias: 0.5}
links:
  - {from: [food_left, school_left], to: left, weight: 0.7}
  - {from: [food_right, school_right], to: right, weight: 0.7}
  - {from: threat_right, to: left, weight: 1.6}
  - {from: threat_left, to: right, weight: 1.6}
  - {from: fear, to: [food_left, food_right, school_left, school_right], weight: -1}
  - {from: [fear, behind], to: dart, weight: 1}
  - {from: [fear, behind], to: cruise, weight: -0.6}
effectors:
  turn: {left: 1.2, right: -1.2, straight: 0}
  effort: {dart: 1.05, cruise: 0.7}
