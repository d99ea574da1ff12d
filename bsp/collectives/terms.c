#include "bsp/collectives/terms.h"

#include "bsp/collectives/operators.h"

#include <inttypes.h>

/* Writes the first argument of `own` that differs in `other`, and returns the rule for it. */
static const char *describe(char *text, size_t room, terms own, terms other) {
  if (own.root != other.root) {
    snprintf(text, room, " with root %d", own.root);
    return "pass the same root";
  }
  if (own.op != other.op) {
    snprintf(text, room, " with %s", own.op ? bspi_operator_name(own.op) : "its own operator");
    return "pass the same operator";
  }
  if (own.type != other.type) {
    snprintf(text, room, " with %s", bspi_types[own.type].name);
    return "pass the same type";
  }
  if (own.element_bytes != other.element_bytes) {
    snprintf(text, room, " with operands of %" PRIu64 " bytes", own.element_bytes);
    return "pass the same size";
  }
  snprintf(text, room, " with %" PRIu64 " %s", own.count, own.element_bytes ? "elements" : "bytes");
  return own.element_bytes || own.kind == BROADCAST
             ? "pass the same size"
             : "pass the same size; for parts of different sizes, use the call that ends in v";
}

difference bspi_compare_terms(terms first, terms second) {
  difference found = {.rule = NULL};
  if (first.kind == second.kind && first.kind != NO_COLLECTIVE) {
    describe(found.with[0], sizeof found.with[0], first, second);
    found.rule = describe(found.with[1], sizeof found.with[1], second, first);
  } else if (first.kind == JOIN || second.kind == JOIN) {
    found.rule = "leave their group together, after equally many supersteps";
  } else if (first.kind != second.kind) {
    found.rule = "make the same collective calls, in the same supersteps";
  }
  return found;
}
