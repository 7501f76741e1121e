"""Many runs from one file: on this machine, in shards, or on a Ray cluster."""
