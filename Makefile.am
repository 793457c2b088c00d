SUBDIRS = c scripts tests
EXTRA_DIST = LICENSE README.md docs
