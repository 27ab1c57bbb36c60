"""Runs the GoogleTest programs under lit."""

import lit.formats

config.name = "wavelift-unit"
config.test_format = lit.formats.GoogleTest(".", "Tests")
config.test_source_root = config.test_exec_root
config.environment["XDG_CACHE_HOME"] = config.test_exec_root + "/cache"
