/* Counts the primes below n by trial division, and checks the count with a sieve.
 *
 *   bspcc -O2 primes.c -o primes && bsprun -n 4 ./primes [N]
 *
 * Large numbers take longer to test, so equal blocks are unequal work: the tutorial finds that in
 * the profile. BSP cost: the last block's divisions + (p-1) g + l. */
#include "example.h"

#include <bspx.h>
#include <stdbool.h>

static bool is_prime(size_t odd) {
  for (size_t divisor = 3; divisor < odd; divisor += 2)
    if (odd % divisor == 0) return false;
  return odd > 1;
}

static size_t count_by_sieve(size_t n) {
  bool *crossed = allocate(n, sizeof *crossed);
  size_t count = 0;
  for (size_t i = 2; i < n; i++) {
    if (crossed[i]) continue;
    count++;
    for (size_t multiple = i * i; multiple < n; multiple += i) crossed[multiple] = true;
  }
  free(crossed);
  return count;
}

int main(int argc, char **argv) {
  bsp_begin(bsp_nprocs());
  const int p = bsp_nprocs(), s = bsp_pid();
  const size_t n = argument(argc, argv, 1, 50000, 3, 10000000), odds = n / 2;

  size_t count = s == 0; /* the prime 2 */
  for (size_t i = block_start(s, odds); i < block_start(s + 1, odds); i++)
    count += is_prime(2 * i + 1);
  bspx_allreduce(&count, &count, 1, BSPX_SIZE, BSPX_SUM);

  if (s == 0 && count != count_by_sieve(n)) bsp_abort("The count of %zu is wrong.\n", count);
  if (s == 0) printf("There are %zu primes below %zu (p = %d).\n", count, n, p);
  bsp_end();
  return 0;
}
