site_name: walkon
site_description: Virtual humans of every ability
theme: {name: readthedocs, highlightjs: false}
hooks: [scripts/manual_pages.py]
exclude_docs: images/everyone.yaml
markdown_extensions:
  - pymdownx.highlight: {use_pygments: true, noclasses: true}
  - pymdownx.superfences
  - toc: {permalink: true}
validation: {omitted_files: warn, unrecognized_links: warn, anchors: warn}
nav:
  - index.md
  - Tutorials: [tutorial-planner.md, tutorial-physiotherapist.md, tutorial-animator.md, tutorial-researcher.md, tutorial-rigging.md]
  - The interface: [commands.md, python.md, scenes.md, outputs.md, pictures.md, limits.md, stability.md]
  - People: [bodies.md, walking.md, impairments.md, gallery.md, aids.md, wheelchairs.md, gait-laboratory.md]
  - Scripts: [behaviors.md, scheduling.md, locomotion.md, postures.md, gestures.md, reaching.md, gaze.md, face.md, speech.md]
  - Other realizers: [smartbody.md, languages.md, coverage.md]
  - Your own files: [characters.md, converting.md, clips.md, hanim.md, gltf.md, rigging.md, controls.md]
  - Places: [places.md, importing.md, streets.md, routes.md, crowds.md, studies.md, codes.md]
  - Life: [minds.md, helmsman.md, effects.md]
  - Live: [live.md, studio.md, console.md, voice.md]
  - About: [validation.md, performance.md, sources.md, credits.md, architecture.md, contributing.md]
