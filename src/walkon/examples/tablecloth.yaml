# A cloth falls on a table, and comes to rest.
walkon: 1
seconds: 6
things:
  - {id: table, at: [0, 0], shape: table}
effects:
  - {id: cloth, kind: cloth, at: [0, 1.05, 0], size: [1.75, 1.25], facing: 4, drag: 2, colors: ["#b8322c", "#f2ece0"]}
