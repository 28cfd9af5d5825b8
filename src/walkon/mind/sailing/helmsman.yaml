# A yacht's helmsman steers by affordances and active perception, and says what she feels.
# This is her map for running before the wind, with the links of the paper's figure 2.
# The paper gives no weights, and rules only for `broach`: those here are model-labelled.
# Sensors are in standard deviations from their means. `heel` is to leeward, and `turn` away from the wind.
walkon: 1
concepts:
  - {id: surfing, kind: perceptive, when: {speed: {above: [0.3, 1.3]}, pitch: {below: [0, 1]}}}
  - {id: not_surfing, kind: perceptive, when: {speed: {below: [0.3, 1.3]}}}
  # Landmarks
  - id: gyroscope
    kind: affordance
    says: Holding her level.
    when: {heeling: {above: [-2.5, 0], below: [0, 2.5]}, turn: {above: [-2.5, 0], below: [0, 2.5]}}
  - {id: point_of_sail, kind: affordance, says: Steady to the wind., when: {veering: {above: [-2.5, 0], below: [0, 2.5]}}}
  # Gates
  - id: relaunch
    kind: affordance
    says: Coming up for speed.
    when: {speed: {below: [-0.9, -0.2]}, turn: {below: [0, 1]}, heel: {below: [0.5, 1.5]}}
  - {id: gain, kind: affordance, says: Good speed. Bearing away., when: {speed: {above: [0.4, 1.1]}, turn: {above: [-1, 0]}}}
  # Obstacles
  - id: broach
    kind: affordance
    says: She wants to round up!
    when:
      - {heel: {above: [0.7, 1.5]}, turn: {below: [0, 1]}}
      - {speed: {below: [0.5, 1]}, pitch: {below: [-0.5, 0.5]}, heeling: {above: [1, 2]}, turn: {below: [0, 0.5]}}
  - {id: gybe, kind: affordance, says: Watch the gybe!, when: {heel: {below: [-1.5, -0.7]}, turn: {above: [-1, 0]}}}
links:
  - {from: [relaunch, gain, broach, gybe], to: [gyroscope, point_of_sail], weight: -0.6, bounds: [-1.2, 1.2]}
  - {from: [broach, gybe], to: [relaunch, gain], weight: -0.6, bounds: [-1.2, 1.2]}
  - {from: [relaunch, gain], to: [relaunch, gain], weight: -0.5, bounds: [-1.2, 1.2]}
  - {from: surfing, to: gyroscope, weight: 0.3, bounds: [-1.2, 1.2]}
  - {from: surfing, to: point_of_sail, weight: -0.3, bounds: [-1.2, 1.2]}
  - {from: not_surfing, to: gyroscope, weight: -0.2, bounds: [-1.2, 1.2]}
  - {from: not_surfing, to: point_of_sail, weight: 0.1, bounds: [-1.2, 1.2]}
