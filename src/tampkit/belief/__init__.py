"""The planner: problems, plans, constraints, receipts and grants. Logic only."""
