# The README's picture is of this scene. scripts/make_gallery.py draws it.
walkon: 1
seed: 4
seconds: 5
people:
  - id: noor
    body: {height: 1.6, age: 82, sex: female, skin_tone: 0.2, hair: bun, top_color: "#b5527b", trousers_color: "#5b6070"}
    at: [0, -2.9]
    aid: rollator
    script: <locomotion target="0 9"/>
  - id: sam
    body: {height: 1.82, age: 27, sex: male, skin_tone: 0.85, top_color: "#e2a72e", trousers_color: "#44597c"}
    at: [1.1, -1.9]
    impairments: ["antalgic:left:0.6"]
    aid: crutches
    script: <locomotion target="1.1 9"/>
  - id: ines
    body: {height: 1.66, age: 34, sex: female, skin_tone: 0.45, hair: ponytail, top_color: "#2f8f83"}
    at: [2, -1.2]
    aid: wheelchair
    script: <locomotion target="2 9" speed="1"/><gaze target="mia" start="2.6" end="6"/>
  - id: mia
    body: {height: 1.22, age: 7, sex: female, skin_tone: 0.55, hair: curly, top_color: "#e4572e"}
    at: [2.8, -1.9]
    script: <locomotion target="2.8 9"/><gesture lexeme="WAVE" mode="LEFT_HAND" start="2.8"/>
  - id: rui
    body: {height: 1.75, age: 66, sex: male, skin_tone: 0.3, hair: receding, top_color: "#3f6fb0", trousers_color: "#a39275"}
    at: [3.7, 0.7]
    impairments: ["hemiplegic:left:0.6"]
    aid: cane
    script: <locomotion target="3.7 9"/>
  - id: ada
    body: {height: 1.72, age: 41, sex: female, skin_tone: 0.9, hair: bob, top_color: "#7b5ea7", trousers_color: "#cfc6b8"}
    at: [4.6, -0.8]
    aid: white-cane
    script: <locomotion target="4.6 9"/>
