# The pedestrian's map. Its weights are model-labelled, and were fitted to no measured people.
# An affordance's sensor is how much of it is perceived: 0 if it is unknown, or if this body cannot use it.
walkon: 1
concepts:
  - {id: onward, kind: affordance, sensor: onward, says: the way is clear}
  - {id: steps, kind: affordance, sensor: steps, says: I can take the steps}
  - {id: ramp, kind: affordance, sensor: ramp, says: the ramp will take me there}
  - {id: lift, kind: affordance, sensor: lift, says: the lift will take me there}
  - {id: seat, kind: affordance, sensor: seat, bias: -0.9, says: I need a rest}
  - {id: sign, kind: affordance, sensor: sign, says: that sign may show a way}
  - {id: helper, kind: affordance, sensor: helper, bias: -0.5, says: somebody may know a way}
  - {id: search, kind: affordance, sensor: search, says: I know of no way that I can take}
  - {id: danger, kind: perceptive, sensor: threat}
  - {id: alarm, kind: perceptive, sensor: fear_seen}
  - {id: tired, when: {fatigue: {above: [0.3, 0.8]}}}
  - {id: lost, when: {seconds_lost: {above: [0, 30]}}}
  - {id: fear, sensor: anxiety}
  - {id: sadness, when: {seconds_lost: {above: [20, 120]}}}
  - {id: joy, sensor: relief}
  - {id: hurry, kind: motor}
  - {id: stroll, kind: motor, bias: 0.9}
links:
  - {from: [onward, steps, ramp, lift], to: [sign, helper, search], weight: -0.4, bounds: [-1, 0]}
  - {from: [steps, ramp, lift], to: [steps, ramp, lift], weight: -0.1, bounds: [-1, 0]}
  - {from: [sign, helper], to: search, weight: -0.3, bounds: [-1, 0]}
  - {from: seat, to: [onward, steps, ramp, lift, sign, helper, search], weight: -0.6, bounds: [-1, 0]}
  - {from: tired, to: seat, weight: 1.3, bounds: [0.5, 2]}
  - {from: [tired, fear], to: steps, weight: -0.5, bounds: [-1, 0]}
  - {from: lost, to: helper, weight: 0.8, bounds: [0, 1.5]}
  - {from: fear, to: [helper, seat], weight: -0.5, bounds: [-1, 0]}
  - {from: danger, to: fear, weight: 0.9}
  - {from: alarm, to: fear, weight: 0.65}
  - {from: fear, to: joy, weight: -0.8}
  - {from: fear, to: hurry, weight: 0.9}
  - {from: hurry, to: stroll, weight: -0.9}
effectors:
  pace: {stroll: 1, hurry: 1.25}
