"""One module a lesson, each declaring a `LESSON`. Installed as `bioviz.pages`."""
