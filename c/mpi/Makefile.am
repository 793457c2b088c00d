SUBDIRS = one-sided
