# A tool that writes JSON or a page takes these flags, and links tools/page/libpage.la.
page_cppflags = $(AM_CPPFLAGS) -I$(top_srcdir) -D_GNU_SOURCE $(JANSSON_CFLAGS) \
  -DSOURCE_DIRECTORY='"$(abs_top_srcdir)/"'

if HAVE_JANSSON
noinst_LTLIBRARIES += tools/page/libpage.la
endif
tools_page_libpage_la_SOURCES = tools/page/page.c tools/page/page.h
tools_page_libpage_la_CPPFLAGS = $(page_cppflags)
tools_page_libpage_la_LIBADD = $(JANSSON_LIBS)

page_files = tools/page/page.css tools/page/page.js
$(tools_page_libpage_la_OBJECTS): $(page_files) $(CHARTJS)
EXTRA_DIST += $(page_files) tools/page/globals.d.ts tests/browser.sh
