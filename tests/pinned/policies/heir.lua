return extend("default_policy")
