"""Seeded simulations, one module a lesson. `load_example("module.function")` loads those in `__all__`."""
