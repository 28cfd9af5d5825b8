walkon: 1
seed: 7
seconds: 4
place:
  file: place.yaml
  remove: [bin]
gestures: gestures.yaml
motions:
  - {name: cheer, file: puppet.yaml, speed: 1.5, mirror: true}
things:
  - {id: table, at: [3, 3], shape: table}
  - id: café bell
    at: [2.2, 1.1, 2.5]
    semantic: {kind: bell}
    access: [{id: button, functions: [press], offset: [0, 0, -0.02]}]
sounds:
  - {t: 1, at: [6, 1, 1], decibels: 80}
effects:
  - {id: smoke, kind: smoke, at: table, rate: 20}
people:
  - id: joão
    body: {height: 1.62, age: 71, sex: male, top_color: "#3a6ea5"}
    at: [1, 1.5]
    facing: 90
    impairments:
      - {gait: gait.yaml, severity: 0.4}
      - {joint: r_elbow, flexion: [30, 90]}
    aid: cane
    voice: silent
    script: script.bml
  - id: ana
    at: [8, 2]
    impairments: [antalgic:left:0.25]
    script: |
      <gesture id="rock" lexeme="ROCK_ON"/>
      <animation name="cheer" start="rock:end"/>
  - {id: rui, at: [5, 1], aid: wheelchair, mind: {sight: 12, goals: {go: [7, 1]}}}
crowd: {count: 2, from: [9, 1], to: [1, 3], population: population.yaml}
