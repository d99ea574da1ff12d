# Each compiler wrapper is made twice: tools/NAME uses the build tree, and tools/installed/NAME
# the installed one.
build_tree_wrappers = tools/bspcc tools/bspcxx
installed_wrappers = tools/installed/bspcc tools/installed/bspcxx
filled_templates = tools/bsprun tools/bsp.pc tools/gcc.specs tools/BSPConfig.cmake \
  tools/BSPConfigVersion.cmake

noinst_SCRIPTS = $(build_tree_wrappers)
bin_SCRIPTS += $(installed_wrappers) tools/bsprun
pkgconfig_DATA = tools/bsp.pc
toolsdatadir = $(pkgdatadir)
toolsdata_DATA = tools/gcc.specs
cmakedir = $(libdir)/cmake/BSP
cmake_DATA = tools/BSPConfig.cmake tools/BSPConfigVersion.cmake

EXTRA_DIST += tools/compiler.in $(filled_templates:=.in)
CLEANFILES += $(build_tree_wrappers) $(installed_wrappers) $(filled_templates)

fill = $(MKDIR_P) $(@D) && $(SED) -e 's|@VERSION[@]|$(VERSION)|g' \
  -e 's|@pkgdatadir[@]|$(pkgdatadir)|g' -e 's|@MPIEXEC[@]|$(MPIEXEC)|g' \
  -e 's|@MPI_KIND[@]|$(MPI_KIND)|g' -e 's|@MPI_CFLAGS[@]|$(MPI_CFLAGS)|g' \
  -e 's|@MPI_LIBS[@]|$(MPI_LIBS)|g' -e 's|@PRIVATE_LIBS[@]|$(libbsp_la_LIBADD)|g' \
  -e 's|@PROGRAM_CFLAGS[@]|$(PROGRAM_CFLAGS)|g' \
  -e 's|@PROGRAM_GCC_FLAGS[@]|$(PROGRAM_GCC_FLAGS)|g' \
  -e 's|@PROGRAM_LINK_FLAGS[@]|$(PROGRAM_LINK_FLAGS)|g'
for_build_tree = -e 's|@includedir[@]|$(abs_top_srcdir)/include|g' \
  -e 's|@libdir[@]|$(abs_top_builddir)/.libs|g'
for_installed_tree = -e 's|@includedir[@]|$(includedir)|g' -e 's|@libdir[@]|$(libdir)|g'
for_language = -e 's|@wrapper[@]|$(@F)|g' \
  -e "s|@compiler[@]|`case $(@F) in bspcc) echo '$(MPICC)';; bspcxx) echo '$(MPICXX)';; esac`|g"

$(build_tree_wrappers): tools/compiler.in Makefile
	$(AM_V_GEN)$(fill) $(for_language) $(for_build_tree) $(srcdir)/tools/compiler.in >$@
	$(AM_V_at)chmod +x $@

$(installed_wrappers): tools/compiler.in Makefile
	$(AM_V_GEN)$(fill) $(for_language) $(for_installed_tree) $(srcdir)/tools/compiler.in >$@

$(filled_templates): $(filled_templates:=.in) Makefile
	$(AM_V_GEN)$(fill) $(for_installed_tree) $(srcdir)/$@.in >$@
	$(AM_V_at)test $@ != tools/bsprun || chmod +x $@
