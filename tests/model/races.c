#include "races.h"

static bool is_ordered(use checked) { return checked.when <= AT_SYNC; }

static bool overlap(region left, region right) {
  return left.size && right.size && left.address < right.address + right.size &&
         right.address < left.address + left.size;
}

static bool are(use left, moment one, use right, moment another) {
  return (left.when == one && right.when == another) || (left.when == another && right.when == one);
}

bool uses_race(use earlier, use later) {
  if (!overlap(earlier.bytes, later.bytes) || !(earlier.writes || later.writes)) return false;
  if (is_ordered(earlier) && is_ordered(later)) return false;
  if (earlier.when == AT_CALL && later.when == FROM_CALL) return false;
  return !are(earlier, AT_SYNC, later, BEFORE_SYNC);
}

static bool races_with_list(const use_list *uses, use next) {
  for (size_t i = 0; i < uses->count; i++)
    if (uses_race(uses->items[i], next)) return true;
  return false;
}

bool races_with_log(const use_log *log, use next) {
  return races_with_list(&log->unordered, next) ||
         (!is_ordered(next) && races_with_list(&log->ordered, next));
}

void log_use(use_log *log, use next) {
  use_list *uses = is_ordered(next) ? &log->ordered : &log->unordered;
  APPEND(*uses, next);
}
