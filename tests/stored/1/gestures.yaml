walkon: 1
hand_shapes:
  horns: {middle: 1, ring: 1, thumb: 1}
gestures:
  ROCK_ON:
    words: [metal]
    hold: 0.3
    keys:
      - {at: [0.2, 0.1, 0.4], palm: in, hand: loose}
      - {at: [0.25, 0.5, 0.5], palm: forward, fingers: up, hand: horns, seconds: 0.25}
poses:
  HAND_ON_HEART:
    key: {anchor: chest, at: [0.1, 0.04, 0.03], by: palm, palm: back, hand: open}
