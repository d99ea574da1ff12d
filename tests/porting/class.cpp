// mcbsp::BSP_program, with objects of two classes, on the stack and on the heap.
#include "expect.h"

#include <bsp.hpp>
#include <iostream>
#include <mcbsp-profiling.h>
#include <string>
#include <utility>

namespace {
class Greeter : public mcbsp::BSP_program {
public:
  explicit Greeter(std::string text) : word(std::move(text)) {}

protected:
  void spmd() override {
    mcbsp_profiling_set_description("greeting");
    std::cout << word + " " + std::to_string(bsp_pid()) + "\n";
  }
  BSP_program *newInstance() override { return new Greeter(word); }

private:
  std::string word;
};

class Recycler : public Greeter {
public:
  Recycler() : Greeter("a word that is long enough for the heap") {}

protected:
  BSP_program *newInstance() override { return new Recycler; }
  void destroyInstance(BSP_program *instance) override {
    std::cout << "destroyed\n";
    delete instance;
  }
};

void checkAffinity() {
  const size_t cores[] = {1, 0};
  mcbsp_set_maximum_threads(2);
  mcbsp_set_affinity_mode(MANUAL);
  mcbsp_set_pinning(cores, 2);
  size_t *copy = mcbsp_get_pinning();
  EXPECT(bsp_nprocs() == 2 && mcbsp_get_maximum_threads() == 2);
  EXPECT(mcbsp_get_affinity_mode() == MANUAL && copy[0] == 1 && !mcbsp_get_reserved_cores());
  free(copy);
}
} // namespace

int main() {
  checkAffinity();
  Greeter first("first");
  first.begin(2);
  Greeter second("second");
  second.begin();
  mcbsp::BSP_program *third = new Recycler;
  third->begin();
  delete third;
}
