"""The gait laboratory: a walk becomes a `Trial`, and `analysis.analyse` measures it."""
