# One person walks in a skirt and one in a long coat, past a flag.
walkon: 1
seconds: 7
things:
  - {id: pole, at: [1.4, 3], shape: cup, size: [0.04, 2.5, 0.04]}
people:
  - {id: ana, script: '<locomotion target="0 6"/>'}
  - {id: rui, body: {sex: male, top_color: "#8a6238"}, at: [-0.8, -1], script: '<locomotion target="-0.8 5"/>'}
effects:
  - {id: skirt, kind: skirt, person: ana, colors: ["#8c2440"]}
  - {id: coat, kind: coat, person: rui}
  - {id: muscles, kind: flesh, person: ana}
  - {id: flag, kind: flag, at: [1.4, 2.48, 3.04], facing: -90, size: [0.9, 0.6], wind: [0, 0, 7], colors: ["#1f8f8f", "#f2a070", "#1f8f8f", "#f2a070"]}
