# The scene that `walkon run` performs when it is given no other.
walkon: 1
seed: 1
things:
  - {id: balloon, at: [2.6, 2.3, 2.2]}
people:
  - id: ana
    body: {height: 1.68, age: 32, sex: female, top_color: "#c8553d", trousers_color: "#44597c"}
    at: [-4.2, -0.6]
    facing: 75
    script: |
      <bml id="meet">
        <locomotion id="walk" target="-0.85 0.1" facing="60"/>
        <gaze id="sees" target="rui" start="0.8" relax="look:start+0.3"/>
        <gesture id="hello" lexeme="WAVE" mode="LEFT_HAND" start="1.2"/>
        <head id="nod" lexeme="NOD" start="walk:end+0.2"/>
        <gaze id="look" target="balloon" start="7.3" end="10.6"/>
        <gazeShift id="back" target="mia" start="10"/>
        <head id="yes" lexeme="NOD" repetition="2" amount="0.35" start="back:end+0.2"/>
      </bml>
  - id: rui
    body: {height: 1.74, age: 66, sex: male, top_color: "#3f6fb0", trousers_color: "#a39275"}
    at: [0.35, -0.35]
    facing: -15
    script: |
      <bml id="greet">
        <gazeShift id="sees" target="ana" influence="SHOULDER" start="1.4"/>
        <gesture id="hello" lexeme="WAVE" start="2"/>
        <gesture id="talk" lexeme="BEAT" mode="BOTH_HANDS" start="4.9"/>
        <gaze id="look" target="balloon" start="7.1" end="10.2"/>
        <gazeShift id="back" target="mia" start="9.6"/>
      </bml>
  - id: mia
    body: {height: 1.24, age: 7, sex: female}
    at: [5.2, 0.2]
    facing: -80
    script: |
      <bml id="show">
        <locomotion id="run" target="1.25 0.5" manner="RUN" facing="-20" start="2.2"/>
        <gazeShift id="sees" target="rui" start="2.2"/>
        <pointing id="there" target="balloon" start="run:end" end="10"/>
        <gaze id="look" target="balloon" start="run:end" relax="there:stroke+1.4"/>
      </bml>
