/* The bare start: process 0 forks the others, and all end if one does. */
#ifndef MPI_BACKEND_FORKED_H
#define MPI_BACKEND_FORKED_H

/* 0 outside a section. */
int bspi_forked_rank(void);

/* Marks the end of the section. The parent returns when its children have exited. */
void bspi_join_forked(void);

_Noreturn void bspi_abort_forked(int status);

#endif
