"""Edit rules: the language, its runtime and its learner."""
