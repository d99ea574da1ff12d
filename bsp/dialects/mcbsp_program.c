/* The members of mcbsp::BSP_program, under their names in the C++ ABI. Being C, they spare libbsp a
 * C++ runtime, and they also serve programs that have their own copy of the class's header. */
#include "bsp/globals/globals.h"

#include <bsp.h>

#define CLASS "N5mcbsp11BSP_program"
#define EXPORTED_AS(name) __asm__(name) __attribute__((visibility("default")))

typedef struct program program;

typedef struct {
  void (*spmd)(program *self);
  program *(*new_instance)(program *self);
  void (*destroy_instance)(program *self, program *instance);
  void (*destruct)(program *self);
  void (*delete)(program *self);
} virtual_functions;

struct program {
  const virtual_functions *virtuals;
};

static void *prototype;
static bsp_pid_t requested;

static void run_section(void) {
  bsp_begin(requested);
  program *original = prototype;
  program *own = bsp_pid() == 0 ? original : original->virtuals->new_instance(original);
  own->virtuals->spmd(own);
  bsp_sync();
  /* The class of MulticoreBSP 1.0 has its destructor here, so the instance destroys itself. */
  if (bsp_pid() != 0) own->virtuals->destroy_instance(own, own);
  bsp_end();
}

void bspi_program_begin(program *self, bsp_pid_t nprocs) EXPORTED_AS("_Z" CLASS "5beginEj");
void bspi_program_begin(program *self, bsp_pid_t nprocs) {
  prototype = self;
  requested = nprocs;
  bspi_globals_include(&prototype);
  bsp_init(run_section, 0, NULL);
  run_section();
  prototype = NULL;
}
void bspi_program_begin_int(program *self, bsp_pid_t nprocs) EXPORTED_AS("_Z" CLASS "5beginEi")
    __attribute__((alias("_Z" CLASS "5beginEj")));

void bspi_program_destroy(program *self, program *instance)
    EXPORTED_AS("_Z" CLASS "15destroyInstanceEPS0_");
void bspi_program_destroy(program *self, program *instance) {
  (void)self;
  instance->virtuals->delete (instance);
}

void bspi_program_destruct(program *self) EXPORTED_AS("_Z" CLASS "D2Ev");
void bspi_program_destruct(program *self) { (void)self; }

/* From libstdc++, which every user of the class has. */
extern const void *const bspi_class_type_info[] __asm__("_ZTVN10__cxxabiv117__class_type_infoE")
    __attribute__((weak, visibility("default")));

typedef struct {
  const void *virtuals;
  const char *name;
} type_info;

typedef struct {
  ptrdiff_t offset_to_top;
  const type_info *type;
  virtual_functions functions;
} virtual_table;

const type_info bspi_program_type EXPORTED_AS("_ZTI" CLASS "E") = {&bspi_class_type_info[2],
                                                                   CLASS "E"};

/* In force only while the base class is being constructed, when nothing calls through it. */
const virtual_table bspi_program_table EXPORTED_AS("_ZTV" CLASS "E") = {.type = &bspi_program_type};
