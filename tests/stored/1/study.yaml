walkon: 1
place:
  floors:
    - {id: street, outline: [[0, 0], [10, 0], [10, 4], [0, 4]], level: 0}
    - {id: café, outline: [[10, 0], [16, 0], [16, 4], [10, 4]], level: 0.15}
  walls:
    - {id: front, from: [10, 0], to: [10, 4], thickness: 0.2}
  doors:
    - {id: entrance, wall: front, at: [10, 2], width: 0.65}
journeys:
  - {id: shopping, from: [1, 2], to: [14, 2], weight: 1.5}
people:
  - {id: rui, aid: wheelchair, chair: {width: 0.72, length: 1.25}}
  - id: joão
    body: {age: 71}
    impairments: ["hemiplegic:left:0.6"]
    aid: cane
    share: 3
code: code.yaml
adaptations: {currency: GBP, costs: {ramp: 1200}, sizes: {door_width: 1.0}}
variants:
  - {id: wider, doors: [{id: entrance, width: 1.0}]}
seed: 3
