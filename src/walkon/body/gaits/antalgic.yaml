walkon: 1
about: Pain when one leg takes weight.
deficits: []
forms:
  hip:
    - {deficit: pain, site: hip, severity: {0.2: 0.2, 0.5: 0.44, 0.9: 0.86}}
  knee:
    - {deficit: pain, site: knee, severity: {0.2: 0.2, 0.5: 0.44, 0.9: 0.86}}
  heel:
    - {deficit: pain, site: heel, severity: {0.2: 0.2, 0.5: 0.44, 0.9: 0.86}}
  forefoot:
    - {deficit: pain, site: forefoot, severity: {0.2: 0.2, 0.5: 0.44, 0.9: 0.86}}
