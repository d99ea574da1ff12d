#include "bsp/stack.h"

#include "bsp/lines.h"

#include <stdint.h>
#include <string.h>
#include <unwind.h>

/* Not backtrace(), whose first call allocates. */
static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *to) {
  call_stack *stack = to;
  int was_interrupted;
  uintptr_t address = _Unwind_GetIPInfo(frame, &was_interrupted);
  /* That is the instruction itself, whereas a return address lies just after its call. */
  if (was_interrupted) address++;
  if (was_interrupted && !stack->was_interrupted) *stack = (call_stack){.was_interrupted = true};
  if (address) stack->frames[stack->count++] = (call_site)address;
  return stack->count < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void bspi_record_stack(call_stack *stack) {
  *stack = (call_stack){0};
  _Unwind_Backtrace(add_frame, stack);
  /* The outermost is _start, which lies in the program but is not its own. */
  if (stack->count > 1 && stack->count < MAX_FRAMES) stack->count--;
}

call_site bspi_rough_users_frame(const call_stack *stack) {
  for (int i = 0; i < stack->count; i++)
    if (!bspi_is_in_foreign_module(stack->frames[i])) return stack->frames[i];
  return NULL;
}

call_site bspi_users_frame(const call_stack *stack) {
  call_site without_line = NULL;
  for (int i = 0; i < stack->count; i++) {
    if (bspi_is_in_foreign_module(stack->frames[i])) continue;
    source_line line = bspi_line(stack->frames[i]);
    if (line.is_foreign) continue;
    if (line.is_line) return stack->frames[i];
    if (!without_line) without_line = stack->frames[i];
  }
  return without_line;
}

bool bspi_is_in_call(const call_stack *stack) {
  for (int i = 0; i < stack->count; i++)
    if (stack->frames[i] == bspi_call.site) return true;
  return false;
}

void bspi_locate_exit(void) {
  if (strcmp(bspi_call.name, "exit") != 0) return;
  call_stack stack;
  bspi_record_stack(&stack);
  bspi_call.site = bspi_users_frame(&stack);
}
