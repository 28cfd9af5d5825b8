# A candle's flame wavers in the dark.
walkon: 1
seconds: 5
things:
  - {id: wax, at: [0, 0], shape: cup, size: [0.04, 0.1, 0.04]}
effects:
  - {id: flame, kind: candle, at: wax}
  - {id: dark, kind: light, color: "#2a2a34"}
