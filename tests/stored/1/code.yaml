walkon: 1
name: Campus guide
edition: 2026
ramps_from: 0.05
rules:
  - {measure: door-width, clause: "4.1", checked: text, least: 0.9}
  - {measure: route-width, clause: "3.2", least: 1.2, allow: [{least: 0.9, up_to_length: 0.6}]}
unmeasured:
  - {subject: Opening force of doors, clause: "4.3"}
