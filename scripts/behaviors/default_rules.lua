-- The engine's own rules of an encounter. A rulebook starts with `extend("default_rules")`, and reaches them
-- through `super`.

return default_rules
