# The settings that each kind of particles starts from. They were chosen by eye.
particles: {}
smoke:
  {rate: 220, life: [4, 6], radius: 0.08, velocity: [0, 0.9, 0], spread: 0.16, gravity: -0.55, drag: 0.9,
   turbulence: 0.2, eddies: 0.3, size: [0.09, 0.42], colors: ["#2e2e30", "#58585c", "#8a8a8e"], opacity: 0.16,
   drawn: volume, bounce: 0, friction: 0, obscures: true}
fire:
  {rate: 1900, life: [0.45, 1.0], radius: 0.26, velocity: [0, 0.35, 0], spread: 0.1, gravity: -4.2, drag: 2,
   turbulence: 0.36, eddies: 0.1, pull: 0.8, size: [0.075, 0.018], colors: ["#ffb347", "#ff7a1a", "#e03c08", "#601000"],
   opacity: 0.3, drawn: volume, glows: true, bounce: 0}
candle:
  {rate: 3000, life: [0.27, 0.31], radius: 0.002, velocity: [0, 0.07, 0], spread: 0.009, gravity: -1.1, drag: 3,
   turbulence: 0.022, eddies: 0.03, pull: 0.05, size: [0.0095, 0.003], colors: ["#3050ff", "#ffc070", "#ffa030", "#ff6010"],
   opacity: 0.045, drawn: volume, glows: true, collides: false}
water:
  {rate: 1300, life: [1.9, 2.3], radius: 0.03, velocity: [0, 5.6, 0], spread: 0.3, square_drag: 0.02, size: 0.009,
   colors: ["#dff1ff", "#4f9be0", "#2f78c4"], opacity: 0.75, drawn: streaks, bounce: 0.22, friction: 0.25}
fireworks:
  {rate: 1.4, life: [1.5, 2.1], radius: 2.5, velocity: [0, 19, 0], spread: 1.8, square_drag: 0.02, size: [0.075, 0.04],
   colors: ["#ff4040", "#ffd040", "#50c0ff", "#70ff80", "#ff70e0"], drawn: streaks, glows: true, streak: 0.14,
   burst: 320, collides: false}
