# REVE's three agents cover the same 9 m at 0.5, 1 and 3 metres a second.
walkon: 1
people:
  - id: slow
    at: [0, -1.2]
    facing: 90
    script: <locomotion target="9 -1.2" speed="0.5"/>
  - id: steady
    body: {sex: male}
    facing: 90
    script: <locomotion target="9 0" speed="1"/>
  - id: fast
    at: [0, 1.2]
    facing: 90
    script: <locomotion target="9 1.2" speed="3"/>
