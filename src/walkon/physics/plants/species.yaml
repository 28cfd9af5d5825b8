# The rules of the plants that have a name. They were chosen by eye, and model no real species.
plant: {steps: 6, tropism: 1}
tree:
  axiom: F(0.5, 0.05) A(0.5, 0.04)
  steps: 7
  tropism: 0.35
  rules:
    - {match: "A(l, w)", when: light > 0.2, chance: 3,
       to: "F(l * soil, w) [&(38) A(0.76 * l, 0.62 * w) B] /(137) [&(24) A(0.82 * l, 0.7 * w) B]"}
    - {match: "A(l, w)", when: light > 0.2 and soil > 0.5, chance: 2,
       to: "F(l * soil, w) [&(46) A(0.7 * l, 0.55 * w) B] /(115) [&(42) A(0.7 * l, 0.55 * w) B] /(125) &(10) A(0.8 * l, 0.7 * w)"}
    - {match: B, when: step > 3, to: "[&(60) L(0.15)] /(120) [&(70) L(0.15)] /(120) [&(50) L(0.15)]"}
    - {match: B, when: step <= 3, to: ""}
    - {match: "F(l, w)", to: "F(l, 1.04 * w)"}
bush:
  axiom: "[&(35) A(0.2)] /(120) [&(25) A(0.22)] /(120) [&(42) A(0.2)] [&(4) A(0.25)]"
  steps: 6
  tropism: 1.1
  rules:
    - {match: A(l), when: light > 0.15, chance: 3,
       to: "F(l * soil, 0.04 * l) [&(65) L(0.11)] /(95) [&(38) A(0.88 * l)] /(137) [&(70) L(0.11)] [&(20) A(0.92 * l)]"}
    - {match: A(l), chance: 1, to: "F(l * soil, 0.04 * l) [&(60) L(0.11)] /(137) [&(60) L(0.11)] &(12) A(0.9 * l)"}
flower:
  # Each joint of the stem is thinner than the one that it comes after.
  axiom: F(0.05, 0.009) N(0.13)
  steps: 10
  tropism: 1.3
  rules:
    - {match: N(l), after: "F(long, wide)", when: step < 9, to: "F(l * soil, 0.9 * wide) [&(58) L(1.3 * l * soil)] /(137) N(0.94 * l)"}
    - {match: N(l), when: step >= 9 and soil > 0.3, to: "F(l * soil, 0.004) &(25) K(0.1 * soil)"}
