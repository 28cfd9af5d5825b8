"""The built-in examples. Each is a YAML file here, whose first line says what it is."""
