walkon: 1
manner: {time_gap: 1.2}
kinds:
  - {id: resident, share: 3, age: [40, 60], speed: {mean: 0.8, sd: 0.2, least: 0.4, most: 1.2}}
  - {id: chair, share: 1, aid: wheelchair, height: 1.7}
