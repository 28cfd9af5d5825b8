# A few seconds of a flag become a loop with no seam. With --input, so does your own video.
walkon: 1
seconds: 7
things:
  - {id: pole, at: [0, 0], shape: cup, size: [0.04, 1.6, 0.04]}
effects:
  - {id: flag, kind: flag, at: [0.04, 1.58, 0], colors: ["#1f8f8f", "#f2a070", "#1f8f8f", "#f2a070"]}
