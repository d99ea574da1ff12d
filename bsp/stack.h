/* Finding the user's line where no BSPlib call tells it. */
#ifndef BSP_STACK_H
#define BSP_STACK_H

#include "bsp/call.h"

#include <stdbool.h>

enum { MAX_FRAMES = 96 };

typedef struct {
  call_site frames[MAX_FRAMES]; /* return addresses, the innermost first */
  int count;
  bool was_interrupted;
} call_stack;

/* The caller's stack; in a signal handler, that of the code which it interrupted. */
void bspi_record_stack(call_stack *stack);

/* The innermost frame in the program's own code, or NULL. Slow. */
call_site bspi_users_frame(const call_stack *stack);
/* The same as far as it can be told with no debug information, and so with no sound heap. */
call_site bspi_rough_users_frame(const call_stack *stack);

/* Whether the stack is inside the call that bspi_call names. */
bool bspi_is_in_call(const call_stack *stack);

/* Where the program has called exit, makes that the site of the call in progress. */
void bspi_locate_exit(void);

#endif
