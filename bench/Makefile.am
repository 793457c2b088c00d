include $(top_srcdir)/c/programs.am

EXTRA_PROGRAMS = bare_loop bare_rewrite pattern_speed peak_memory
pattern_speed_LDADD = $(VMB_LIBRARY)
CLEANFILES = $(EXTRA_PROGRAMS)
EXTRA_DIST = harness.py intel_peers.py measuring.py planted_slowdown.py

if GPU
pkglibexec_PROGRAMS = vmb_gpu_probe
vmb_gpu_probe_SOURCES = gpu_probe.c
vmb_gpu_probe_LDADD = $(VMB_LIBRARY)
endif

.PHONY: bench
bench: $(EXTRA_PROGRAMS)
	python3 $(srcdir)/harness.py --build $(top_builddir) --launcher '$(MPIEXEC)' $(MEASURES)
