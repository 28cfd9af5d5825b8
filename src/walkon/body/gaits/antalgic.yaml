walkon: 1
about: Pain when one leg takes weight.
deficits: []
forms:
  hip:
    - {deficit: pain, site: hip, severity: {0.2: 0.17, 0.5: 0.4, 0.9: 0.88}}
  knee:
    - {deficit: pain, site: knee, severity: {0.2: 0.17, 0.5: 0.4, 0.9: 0.88}}
  heel:
    - {deficit: pain, site: heel, severity: {0.2: 0.17, 0.5: 0.4, 0.9: 0.88}}
  forefoot:
    - {deficit: pain, site: forefoot, severity: {0.2: 0.17, 0.5: 0.4, 0.9: 0.88}}
