#include "bsp/globals/image.h"

#include "support/memory.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct static_snapshot {
  size_t count;
  char *copies[]; /* of each module's data */
};

typedef struct {
  loaded_file *objects;
  size_t count, capacity;
} file_list;

static program_module *modules;
static size_t nmodules;
static uint64_t **page_states; /* for each module, entries of /proc/self/pagemap */

static size_t page_size(void) { return (size_t)getpagesize(); }

static address_range segment(const struct dl_phdr_info *file, const Elf64_Phdr *header) {
  return (address_range){as_address(file->dlpi_addr + header->p_vaddr), header->p_memsz};
}

static int add_object(struct dl_phdr_info *file, size_t size, void *argument) {
  (void)size;
  file_list *list = argument;
  for (size_t i = 0; i < file->dlpi_phnum; i++) {
    if (file->dlpi_phdr[i].p_type != PT_LOAD) continue;
    address_range span = segment(file, &file->dlpi_phdr[i]);
    span.size++; /* for a pointer to the end of the last array */
    list->objects =
        bspi_extend(list->objects, &list->capacity, list->count + 1, sizeof(loaded_file));
    list->objects[list->count++] = (loaded_file){span, file->dlpi_addr, file->dlpi_name};
  }
  return 0;
}

loaded_file *bspi_loaded_objects(size_t *count) {
  file_list list = {0};
  dl_iterate_phdr(add_object, &list);
  qsort(list.objects, list.count, sizeof(loaded_file), span_order);
  *count = list.count;
  return list.objects;
}

static const Elf64_Phdr *last_header(const struct dl_phdr_info *file, uint32_t type) {
  for (size_t i = file->dlpi_phnum; i-- > 0;)
    if (file->dlpi_phdr[i].p_type == type) return &file->dlpi_phdr[i];
  return NULL;
}

static const Elf64_Dyn *dynamic_section(const struct dl_phdr_info *file) {
  static const Elf64_Dyn empty = {.d_tag = DT_NULL};
  const Elf64_Phdr *header = last_header(file, PT_DYNAMIC);
  return header ? (const void *)segment(file, header).start : &empty;
}

static uintptr_t dynamic_value(const struct dl_phdr_info *file, Elf64_Sxword tag) {
  for (const Elf64_Dyn *entry = dynamic_section(file); entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == tag) return entry->d_un.d_val;
  return 0;
}

/* The dynamic linker has relocated these entries in some files and not in others. */
static const void *dynamic_table(const struct dl_phdr_info *file, Elf64_Sxword tag) {
  uintptr_t value = dynamic_value(file, tag);
  return as_address(value < file->dlpi_addr ? value + file->dlpi_addr : value);
}

static bool links_libbsp(const struct dl_phdr_info *file) {
  const char *strings = dynamic_table(file, DT_STRTAB);
  for (const Elf64_Dyn *entry = dynamic_section(file); entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_NEEDED && strstr(strings + entry->d_un.d_val, "libbsp.so")) return true;
  return false;
}

static void add_foreign(program_module *module, uintptr_t offset, size_t size) {
  module->foreign = bspi_reallocate(module->foreign, module->nforeign + 1, sizeof(address_range));
  module->foreign[module->nforeign++] = (address_range){as_address(module->bias + offset), size};
}

/* Lazily bound calls, and variables of libraries such as stdout: a copy relocation puts those in
 * the executable, and is the only kind that has its own symbol as its place. */
static void find_foreign(program_module *module, const struct dl_phdr_info *file) {
  const Elf64_Rela *calls = dynamic_table(file, DT_JMPREL);
  size_t ncalls = dynamic_value(file, DT_PLTRELSZ) / sizeof *calls;
  for (size_t i = 0; i < ncalls; i++) add_foreign(module, calls[i].r_offset, WORD);

  const Elf64_Sym *symbols = dynamic_table(file, DT_SYMTAB);
  const Elf64_Rela *others = dynamic_table(file, DT_RELA);
  for (size_t i = 0; i < dynamic_value(file, DT_RELASZ) / sizeof *others; i++) {
    const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(others[i].r_info)];
    if (!*file->dlpi_name && symbol->st_value == others[i].r_offset)
      add_foreign(module, symbol->st_value, symbol->st_size);
  }
  if (module->foreign) qsort(module->foreign, module->nforeign, sizeof(address_range), span_order);
}

/* `pattern` is for fnmatch. */
static bool imports(const struct dl_phdr_info *file, const char *pattern) {
  static const Elf64_Sxword tables[][2] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
  const Elf64_Sym *symbols = dynamic_table(file, DT_SYMTAB);
  const char *strings = dynamic_table(file, DT_STRTAB);
  for (size_t t = 0; t < 2; t++) {
    const Elf64_Rela *uses = dynamic_table(file, tables[t][0]);
    for (size_t i = 0; i < dynamic_value(file, tables[t][1]) / sizeof *uses; i++)
      if (fnmatch(pattern, strings + symbols[ELF64_R_SYM(uses[i].r_info)].st_name, 0) == 0)
        return true;
  }
  return false;
}

static int add_module(struct dl_phdr_info *file, size_t size, void *unused) {
  (void)size, (void)unused;
  bool executable = nmodules == 0;
  if (!executable && !links_libbsp(file)) return 0;

  const Elf64_Phdr *last = last_header(file, PT_LOAD), *fixed = last_header(file, PT_GNU_RELRO);
  uintptr_t start = last->p_vaddr;
  for (const Elf64_Phdr *header = last; header >= file->dlpi_phdr; header--)
    if (header->p_type == PT_LOAD && header->p_flags & PF_W) {
      bool adjoins = round_up(header->p_vaddr + header->p_memsz, page_size()) + page_size() > start;
      if (adjoins) start = header->p_vaddr;
    }
  if (fixed) start = larger(start, fixed->p_vaddr + fixed->p_memsz);
  start &= ~(uintptr_t)(WORD - 1);
  size_t end = larger(start, round_up(last->p_vaddr + last->p_memsz, WORD));

  modules = bspi_reallocate(modules, nmodules + 1, sizeof *modules);
  modules[nmodules] = (program_module){.data = {as_address(file->dlpi_addr + start), end - start},
                                       .blank = segment(file, last).start + last->p_filesz,
                                       .bias = file->dlpi_addr,
                                       .path = executable ? "/proc/self/exe" : file->dlpi_name};
  program_module *module = &modules[nmodules++];
  find_foreign(module, file);
  module->may_init = imports(file, "bsp_init") || imports(file, "mcbsp_*_init") ||
                     imports(file, "*BSP_program5begin*") || imports(file, "bspinit_") ||
                     span_holds(module->data, &nmodules);
  /* A static libbsp imports MPI_Init_thread too. */
  module->starts_mpi = imports(file, "MPI_Init") || imports(file, "mpi_init_*") ||
                       (imports(file, "MPI_Init_thread") && !span_holds(module->data, &nmodules));
  return 0;
}

const program_module *bspi_modules(size_t *count) {
  if (!modules) dl_iterate_phdr(add_module, NULL);
  *count = nmodules;
  return modules;
}

bool bspi_module_owns(const program_module *module, const void *address) {
  return span_holds(module->data, address) &&
         !(module->foreign &&
           bsearch(address, module->foreign, module->nforeign, sizeof(address_range), span_search));
}

static size_t page_index(const program_module *module, const char *address) {
  return (uintptr_t)address / page_size() - (uintptr_t)module->data.start / page_size();
}

void bspi_note_touched_pages(void) {
  size_t count = 0;
  bspi_modules(&count);
  if (!page_states) page_states = bspi_allocate(count, sizeof *page_states);
  int pagemap = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  for (size_t m = 0; m < count; m++) {
    size_t nbytes = (page_index(&modules[m], span_end(modules[m].data)) + 1) * sizeof(uint64_t);
    off_t first = (off_t)((uintptr_t)modules[m].data.start / page_size() * sizeof(uint64_t));
    if (!page_states[m]) page_states[m] = bspi_allocate(nbytes, 1);
    if (pagemap < 0 || pread(pagemap, page_states[m], nbytes, first) != (ssize_t)nbytes)
      memset(page_states[m], 0xff, nbytes);
  }
  if (pagemap >= 0) close(pagemap);
}

/* The top two bits of a page's state say that it is in memory, or in swap. */
static bool still_blank(size_t m, const char *address) {
  return address >= modules[m].blank && !(page_states[m][page_index(&modules[m], address)] >> 62);
}

/* The start of `span`, up to the end of its page. */
static address_range first_page(address_range span) {
  span.size = smaller(span.size, page_size() - (uintptr_t)span.start % page_size());
  return span;
}

static_snapshot *bspi_snapshot_take(void) {
  bspi_note_touched_pages();
  static_snapshot *snapshot = bspi_allocate(1, sizeof *snapshot + nmodules * sizeof(char *));
  snapshot->count = nmodules;
  for (size_t m = 0; m < nmodules; m++) {
    address_range data = modules[m].data;
    char *copy = snapshot->copies[m] = bspi_allocate(data.size, 1);
    for (address_range rest = data, page; rest.size; rest = span_after(rest, page)) {
      page = first_page(rest);
      if (still_blank(m, page.start)) continue;
      for (char *at = page.start; at < span_end(page); at += WORD) {
        uintptr_t word = word_at(at);
        if (word) memcpy(copy + (at - data.start), &word, WORD);
      }
    }
  }
  return snapshot;
}

void bspi_snapshot_free(static_snapshot *snapshot) {
  for (size_t m = 0; snapshot && m < snapshot->count; m++) free(snapshot->copies[m]);
  free(snapshot);
}

static bool page_differs(const program_module *module, const char *copy, address_range span) {
  for (char *at = span.start - (uintptr_t)span.start % WORD; at < span_end(span); at += WORD) {
    uintptr_t change = word_at(at) ^ word_at(copy + (at - module->data.start));
    if (!change) continue;
    const char *bytes = (const char *)&change;
    for (size_t i = 0; i < WORD; i++)
      if (bytes[i] && span_holds(span, at + i) && bspi_module_owns(module, at + i)) return true;
  }
  return false;
}

bool bspi_snapshot_differs(const static_snapshot *snapshot, address_range span) {
  for (size_t m = 0; m < nmodules; m++) {
    if (!span_holds(modules[m].data, span.start)) continue;
    for (address_range rest = span, page; rest.size; rest = span_after(rest, page)) {
      page = first_page(rest);
      if (!still_blank(m, page.start) && page_differs(&modules[m], snapshot->copies[m], page))
        return true;
    }
  }
  return false;
}

void bspi_snapshot_restore(const static_snapshot *snapshot, address_range span) {
  for (size_t m = 0; m < nmodules; m++) {
    if (!span_holds(modules[m].data, span.start)) continue;
    for (address_range rest = span, page; rest.size; rest = span_after(rest, page)) {
      page = first_page(rest);
      if (!bspi_snapshot_differs(snapshot, page)) continue;
      const char *copy = snapshot->copies[m] + (page.start - modules[m].data.start);
      for (size_t i = 0; i < page.size; i++)
        if (bspi_module_owns(&modules[m], page.start + i))
          copy_unchecked(page.start + i, copy + i, 1);
    }
  }
}

bool bspi_snapshot_differs_anywhere(const static_snapshot *snapshot) {
  for (size_t m = 0; m < nmodules; m++)
    if (bspi_snapshot_differs(snapshot, modules[m].data)) return true;
  return false;
}
