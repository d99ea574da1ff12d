/* What the two files of the machine share. */
#ifndef TESTS_MODEL_STEPS_H
#define TESTS_MODEL_STEPS_H

#include "machine.h"

/* machine.c */
bool is_in_memory(region bytes);
char *bytes_at(const process *owner, region bytes);
char *to_write(process *owner, region bytes);
char *copy_of(const char *bytes, size_t nbytes);
bool may_use(const process *owner, use next);
const message *first_message(const process *caller);
void forget_superstep(process *owner);
void end_superstep(machine *model);

/* together.c */
bool run_collective(machine *model, const call *made);
bool split(machine *model, const call *made);
bool join(machine *model);
void leave_group(machine *model);
void dissolve(machine *model);

#endif
