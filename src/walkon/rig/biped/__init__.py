"""The control rig that is generated for a body. docs/controls.md lists its controls, which stored keys rely on."""
