// MulticoreBSP 2.x's name for mcbsp.hpp.
#ifndef SUPERSTEP_BSP_HPP
#define SUPERSTEP_BSP_HPP

#include "mcbsp-affinity.h"
#include "mcbsp.hpp"

#endif
