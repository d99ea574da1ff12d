// Each process writes files in the folder argv[1] through streams that it never closes, and
// to standard streams that have buffers of their own.
#include <bsp.h>
#include <fstream>
#include <iostream>
#include <memory>
#include <string>

namespace {
std::string folder;
std::ofstream global;

std::string path(const char *name) { return folder + "/" + name + std::to_string(bsp_pid()); }

void spmd() {
  bsp_begin(bsp_nprocs());
  std::ofstream local(path("local"));
  auto allocated = std::make_unique<std::fstream>(path("allocated"), std::ios::out);
  global.open(path("global"));
  global << "global\n";
  local << "local\n";
  *allocated << "allocated\n";
  std::clog << "log\n";
  std::wcout << L"wide\n";
  bsp_end();
}
} // namespace

int main(int argc, char **argv) {
  std::ios::sync_with_stdio(false);
  bsp_init(spmd, argc, argv);
  folder = argv[1];
  std::ofstream early(path("early"));
  early << "early\n";
  std::clog << "early\n";
  spmd();
}
