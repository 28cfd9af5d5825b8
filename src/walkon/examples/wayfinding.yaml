# Three people with minds seek a terrace: one takes the steps, one searches for the ramp, and one has to rest.
walkon: 1
place:
  floors:
    - {id: square, outline: [[-8, -9], [16, -9], [16, 4], [-8, 4]], level: 0}
    - {id: terrace, outline: [[-8, 4], [16, 4], [16, 9], [-8, 9]], level: 0.45}
  stairs: [{id: steps, from: [0, 0, 3], to: [0, 0.45, 4], width: 3, steps: 3}]
  ramps: [{id: ramp, from: [14.3, 0, -2], to: [14.3, 0.45, 4], width: 1.6}]
  walls: [{id: screen, from: [12.5, -5], to: [12.5, 4], level: 0, height: 2.4}]
  seats: [{id: bench, at: [-4, -1], facing: 90}]
  signs: [{id: sign, at: [3, 3], to: ramp}]
things:
  - {id: cafe, at: [0, 0.45, 7]}
people:
  - id: ana
    at: [-0.5, -7]
    mind: {goals: {go: [-1.5, 0.45, 7]}}
  - id: rui
    body: {sex: male}
    at: [0.9, -7.5]
    aid: wheelchair
    mind: {speaks: true, goals: [{go: [11, 0.45, 6.5]}, {go: [0.9, 0, -7.5]}, {go: [11, 0.45, 6.5]}]}
  - id: eva
    body: {age: 78}
    at: [-2.5, -6]
    mind: {fatigue: 0.9, goals: {go: [-3, 0.45, 6]}}
