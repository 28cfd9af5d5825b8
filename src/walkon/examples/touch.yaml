# REVE's BoxMan scene: a person walks up to a ball and touches it, then a higher and a lower one.
# For BoxMan himself, add --body BoxMan.x3d, from the Web3D Consortium's H-Anim examples.
walkon: 1
things:
  - {id: ball, at: [-0.2, 1.15, 2], shape: ball}
  - {id: high, at: [-0.3, 1.65, 1.9], shape: ball}
  - {id: low, at: [-0.35, 0.85, 1.9], shape: ball}
people:
  - id: boxman
    body: {sex: male}
    script: |
      <locomotion id="walk" target="0 1.5" speed="0.8"/>
      <reach id="first" target="ball" hand="right" hold="0.8" start="walk:end"/>
      <reach id="second" target="high" hand="right" hold="0.8" start="first:end"/>
      <reach target="low" hand="right" hold="0.8" start="second:end"/>
