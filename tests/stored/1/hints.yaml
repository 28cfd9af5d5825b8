walkon: 1
joints: {l_knee: [9.5, 48, 1], r_knee: [-9.5, 48, 1]}
