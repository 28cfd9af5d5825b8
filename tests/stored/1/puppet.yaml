walkon: 1
body: {height: 1.7}
skin: {method: dual-quaternion}
poses:
  - {t: 0}
  - {t: 1, set: {r_upper_arm_fk: {rz: -100}, r_forearm_fk: {rx: -60}}}
  - {t: 2, set: {r_fingers: {fist: 100}}, tangent: flat}
