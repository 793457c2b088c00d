SUBDIRS = one-sided
SUBDIRS += pt2pt startup
SUBDIRS += io
SUBDIRS += collective
