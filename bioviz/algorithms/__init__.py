"""The algorithms that the lessons teach: arrays and strings in, frozen results out."""
