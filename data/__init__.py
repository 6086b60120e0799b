"""The bundled data sets. Installed as `bioviz.data`; README.md gives the credits."""
