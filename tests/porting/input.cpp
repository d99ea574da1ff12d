// Prompts and reads before bsp_init, through streams that bypass stdio.
#include <bsp.h>
#include <iostream>
#include <vector>

static std::vector<long> numbers;

static void spmd() {
  bsp_begin(bsp_nprocs());
  std::cout << "count " << numbers.size() << std::endl;
  bsp_end();
}

int main(int argc, char **argv) {
  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  std::cout << "numbers?\n";
  for (long number = 0; std::cin >> number;) numbers.push_back(number);
  std::cout.flush();
  bsp_init(spmd, argc, argv);
  spmd();
}
