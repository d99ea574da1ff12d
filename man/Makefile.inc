man_sources = man/overview.txt man/tools.txt man/core.txt man/collectives.txt man/dialects.txt
man_inputs = $(include_HEADERS) support/settings.c $(man_sources)
man_tools = $(noinst_SCRIPTS) $(bin_SCRIPTS) $(bin_PROGRAMS)
EXTRA_DIST += man/pages.awk $(man_sources)
noinst_DATA = man/stamp

man/stamp: man/pages.awk $(man_inputs) $(man_tools)
	$(AM_V_GEN)rm -rf man/man? man/examples && $(MKDIR_P) man/man1 man/man3 man/man7 man/examples && \
	  $(AWK) -v version=$(VERSION) -v tools='$(man_tools)' -f $(srcdir)/man/pages.awk \
	    $(man_inputs:%=$(srcdir)/%) && touch $@

# Installs the pages, and docs/ beside README.md, so that its links hold.
install-data-hook: man/stamp
	$(MKDIR_P) '$(DESTDIR)$(docdir)/docs'
	$(INSTALL_DATA) $(srcdir)/docs/* '$(DESTDIR)$(docdir)/docs'
	set -e; for section in man1 man3 man7; do \
	  $(MKDIR_P) '$(DESTDIR)$(mandir)'/$$section; \
	  $(INSTALL_DATA) man/$$section/* '$(DESTDIR)$(mandir)'/$$section; \
	done

uninstall-hook: man/stamp
	cd man && printf '$(DESTDIR)$(mandir)/%s\0' man?/* | xargs -0 rm -f
	for file in $(srcdir)/docs/*; do rm -f '$(DESTDIR)$(docdir)/docs'/"$${file##*/}"; done

clean-local:
	rm -rf man/stamp man/man? man/examples
