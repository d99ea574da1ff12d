#ifndef FORTRAN_UNITS_H
#define FORTRAN_UNITS_H

/* Writes what GNU Fortran's library holds back, if the program uses that. */
void bspi_flush_fortran_units(void);

/* The getenv of a program that bspfort links with the static library. */
__attribute__((visibility("default"))) char *bspx_fortran_getenv(const char *name);

#endif
