walkon: 1
intentions:
  performative:
    greet farewell: [{gesture: BOW}, {faceLexeme: SMILE, amount: 0.5}]
