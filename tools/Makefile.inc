# The compiler wrappers in the build tree use that tree. The files that name the installed tree are
# made as they are installed, so they are right for whatever prefix `make install` is given.
noinst_SCRIPTS = tools/bspcc tools/bspcxx
bin_SCRIPTS += tools/bsprun
CLEANFILES += $(noinst_SCRIPTS) tools/bsprun tools/gcc.specs
EXTRA_DIST += tools/compiler.in tools/bsprun.in tools/bsp.pc.in tools/gcc.specs.in \
  tools/BSPConfig.cmake.in tools/BSPConfigVersion.cmake.in

cmakedir = $(libdir)/cmake/BSP
package_files = $(pkgconfigdir)/bsp.pc $(cmakedir)/BSPConfig.cmake $(cmakedir)/BSPConfigVersion.cmake
nodist_pkgdata_DATA = tools/gcc.specs

fill = $(SED) -e 's|@VERSION[@]|$(VERSION)|g' \
  -e 's|@prefix[@]|$(prefix)|g' -e 's|@MPIEXEC[@]|$(MPIEXEC)|g' \
  -e 's|@MPI_KIND[@]|$(MPI_KIND)|g' -e 's|@MPI_CFLAGS[@]|$(MPI_CFLAGS)|g' \
  -e 's|@MPI_LIBS[@]|$(MPI_LIBS)|g' -e 's|@PRIVATE_LIBS[@]|$(libbsp_la_LIBADD)|g' \
  -e 's|@PROGRAM_CFLAGS[@]|$(PROGRAM_CFLAGS)|g' \
  -e 's|@PROGRAM_GCC_FLAGS[@]|$(PROGRAM_GCC_FLAGS)|g' \
  -e 's|@PROGRAM_LINK_FLAGS[@]|$(PROGRAM_LINK_FLAGS)|g'
for_build_tree = -e 's|@includedir[@]|$(abs_top_srcdir)/include|g' \
  -e 's|@libdir[@]|$(abs_top_builddir)/.libs|g' -e 's|@moduledir[@]|$(abs_top_builddir)/fortran|g' \
  -e 's|@specsdir[@]|$(abs_top_builddir)/tools|g'
for_installed_tree = -e 's|@includedir[@]|$(includedir)|g' -e 's|@libdir[@]|$(libdir)|g' \
  -e 's|@moduledir[@]|$(includedir)|g' -e 's|@specsdir[@]|$(pkgdatadir)|g'
# Writes the wrapper that the shell variable `name` names.
as_wrapper = -e "s|@wrapper[@]|$$name|g" \
  -e "s|@compiler[@]|`case $$name in bspcc) echo '$(MPICC)';; bspcxx) echo '$(MPICXX)';; \
    bspfort) echo '$(MPIFC)';; esac`|g" \
  $(srcdir)/tools/compiler.in

$(noinst_SCRIPTS): tools/compiler.in tools/gcc.specs Makefile
	$(AM_V_GEN)$(MKDIR_P) tools && name=$(@F) && \
	  $(fill) $(for_build_tree) $(as_wrapper) >$@ && chmod +x $@

tools/bsprun: tools/bsprun.in Makefile
	$(AM_V_GEN)$(MKDIR_P) tools && $(fill) $(srcdir)/tools/bsprun.in >$@ && chmod +x $@

tools/gcc.specs: tools/gcc.specs.in Makefile
	$(AM_V_GEN)$(MKDIR_P) tools && $(fill) $(srcdir)/tools/gcc.specs.in >$@

install-exec-local:
	$(MKDIR_P) '$(DESTDIR)$(bindir)'
	@set -e; for wrapper in $(noinst_SCRIPTS); do \
	  name=$${wrapper##*/}; target='$(DESTDIR)$(bindir)'/$$name; echo " generating $$target"; \
	  $(fill) $(for_installed_tree) $(as_wrapper) >"$$target"; chmod 755 "$$target"; \
	done

install-data-local:
	@set -e; for file in $(package_files); do \
	  target='$(DESTDIR)'$$file; echo " generating $$target"; $(MKDIR_P) "$${target%/*}"; \
	  $(fill) $(for_installed_tree) "$(srcdir)/tools/$${file##*/}.in" >"$$target"; \
	  chmod 644 "$$target"; \
	done

uninstall-local:
	for name in $(noinst_SCRIPTS); do rm -f '$(DESTDIR)$(bindir)'/$${name##*/}; done
	for file in $(package_files); do rm -f '$(DESTDIR)'$$file; done
