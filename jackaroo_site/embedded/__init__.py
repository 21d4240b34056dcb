"""The parts that let one process be the whole site."""
