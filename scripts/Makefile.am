modulesdir = $(datadir)/vmb
modules = vmb_tool/*.py vmb_tool/*/*.py vmb_tool/*/*/*.py vmb_tool/templates/[a-z]*

jobsdir = $(datadir)/vmb/jobs
dist_jobs_DATA = jobs/gpu-check.pbs jobs/gpu-check.slurm jobs/links.slurm \
	jobs/sweep.pbs jobs/sweep.slurm

EXTRA_DIST = count-tests setup test-cluster test-libraries vmb with-cluster with-mpi
EXTRA_DIST += fault_listing.py fault_tables.py run_faults.py

if GPU
dist_pkglibexec_SCRIPTS = gpu-check
endif

# Run through this link, vmb finds the programs of this build tree.
all-local:
	test -e ./vmb || ln -sf '$(abs_srcdir)/vmb' ./vmb

clean-local:
	test ! -L ./vmb || rm -f ./vmb

# copy_modules FOLDER, in the shell.
copy_modules = copy_modules() { \
	for file in `cd '$(srcdir)' && echo $(modules)`; do \
	    $(MKDIR_P) "$$1/$${file%/*}" && $(INSTALL_DATA) '$(srcdir)'/$$file "$$1/$$file" || exit; \
	done; }; copy_modules

dist-hook:
	$(copy_modules) '$(distdir)'

install-data-local:
	$(copy_modules) '$(DESTDIR)$(modulesdir)'
	for fault in '$(top_srcdir)'/faults/*/; do \
	    folder='$(DESTDIR)$(modulesdir)/faults/'`basename "$$fault"`; \
	    $(MKDIR_P) "$$folder" && $(INSTALL_DATA) "$$fault"*.* "$$folder" || exit; \
	done

install-exec-local:
	$(MKDIR_P) '$(DESTDIR)$(bindir)'
	rm -f '$(DESTDIR)$(bindir)/vmb'
	sed -e 's|^DATADIR = .*|DATADIR = "$(datadir)"|' \
	    -e 's|^LIBEXECDIR = .*|LIBEXECDIR = "$(libexecdir)"|' \
	    '$(abs_srcdir)/vmb' >'$(DESTDIR)$(bindir)/vmb'
	chmod 755 '$(DESTDIR)$(bindir)/vmb'

uninstall-local:
	rm -f '$(DESTDIR)$(bindir)/vmb'
	rm -rf '$(DESTDIR)$(modulesdir)/vmb_tool' '$(DESTDIR)$(modulesdir)/faults'
