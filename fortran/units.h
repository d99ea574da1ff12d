#ifndef FORTRAN_UNITS_H
#define FORTRAN_UNITS_H

/* Writes what GNU Fortran's library holds back, if the program uses that. */
void bspi_flush_fortran_units(void);

#endif
