# Fish swim by pushing on the water, gather in a school, and go from one crumb to the next.
walkon: 1
seconds: 20
effects:
  - {id: school, kind: fish, count: 12, length: 0.4, at: [-1.2, 0.7, 0], facing: 90, food: [[1.2, 0.3], [0.6, -1.2], [-1, -0.6], [1, 0.6]]}
  - {id: weed, kind: bush, at: [0.2, -1.6], size: 0.6}
  - {id: bubbles, kind: particles, at: [-0.8, -1.5], radius: 0.1, rate: 12, life: 3, gravity: -1, drag: 2, turbulence: 0.1,
     size: 0.012, colors: ["#ffffff"], opacity: 0.6}
  - {id: deep, kind: light, color: "#8cc4e6"}
