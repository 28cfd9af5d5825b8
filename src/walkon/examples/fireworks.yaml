# Rockets climb and burst at night.
walkon: 1
seconds: 8
effects:
  - {id: rockets, kind: fireworks, path: [[-7, 0, 0], [7, 0, 0]]}
  - {id: night, kind: light, color: "#141828"}
