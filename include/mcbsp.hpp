// MulticoreBSP's class for BSP programs. Process 0 runs spmd() on the object that begin() was
// called on, and every other process on a newInstance() of it.
#ifndef SUPERSTEP_MCBSP_HPP
#define SUPERSTEP_MCBSP_HPP

#include "mcbsp.h"

namespace mcbsp {

// libbsp holds the rest of this class, and relies on the order of the virtual functions.
class __attribute__((visibility("default"))) BSP_program {
protected:
  BSP_program() {}
  virtual void spmd() = 0;
  virtual BSP_program *newInstance() = 0;
  // Deletes the instance.
  virtual void destroyInstance(BSP_program *instance);

public:
  void begin(bsp_pid_t nprocs = bsp_nprocs());
  virtual ~BSP_program();
};

} // namespace mcbsp

#endif
