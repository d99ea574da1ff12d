! The module bsp: all of fbsp.h, Oxford's level 1, and the collectives and groups of bspx.h. It holds
! no code, so that there is nothing to link but libbsp.
module bsp
  use, intrinsic :: iso_c_binding, only: c_int, c_size_t
  implicit none
  private :: c_int, on_integer, on_real, on_double, on_logical, with_root, with_operator

  include 'fbsp.h'

  real(8), external :: bspcputime, bsps, bspl, bspg
  integer(4), external :: bspnhalf

  abstract interface
    subroutine with_root(root, src, dst, nbytes)
      integer(4), intent(in) :: root, nbytes
      integer(4), target :: src(*), dst(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: src, dst
    end subroutine
    subroutine with_operator(op, src, dst, nbytes)
      integer(4), intent(in) :: nbytes
      integer(4), target :: src(*), dst(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: src, dst
      external op
    end subroutine
    integer(4) function on_integer(value)
      integer(4), intent(in) :: value
    end function
    real(4) function on_real(value)
      real(4), intent(in) :: value
    end function
    real(8) function on_double(value)
      real(8), intent(in) :: value
    end function
    logical(4) function on_logical(value)
      logical(4), intent(in) :: value
    end function
  end interface

  procedure(with_root) :: bspbcast, bspgather, bspscatter
  procedure(with_operator) :: bspfold, bspscan
  procedure(on_integer) :: bspsumi, bspsumi_prefix, bspproducti, bspproducti_prefix, &
    bspmini, bspmini_prefix, bspmaxi, bspmaxi_prefix
  procedure(on_real) :: bspsumr, bspsumr_prefix, bspproductr, bspproductr_prefix, &
    bspminr, bspminr_prefix, bspmaxr, bspmaxr_prefix
  procedure(on_double) :: bspsumd, bspsumd_prefix, bspproductd, bspproductd_prefix, &
    bspmind, bspmind_prefix, bspmaxd, bspmaxd_prefix
  procedure(on_logical) :: bspall, bspall_prefix, bspany, bspany_prefix

  ! As in bspx.h.
  integer(c_int), parameter :: BSPX_CHAR = 1, BSPX_INT8 = 2, BSPX_INT16 = 4, BSPX_INT32 = 6, &
    BSPX_INT = 6, BSPX_INT64 = 8, BSPX_FLOAT = 10, BSPX_DOUBLE = 11
  integer(c_int), parameter :: BSPX_SUM = 101, BSPX_PRODUCT = 102, BSPX_MIN = 103, BSPX_MAX = 104, &
    BSPX_AND = 105, BSPX_OR = 106, BSPX_BIT_AND = 107, BSPX_BIT_OR = 108, BSPX_BIT_XOR = 109

  interface
    subroutine bspx_broadcast(root, src, dst, nbytes) bind(C)
      import
      integer(c_int), value :: root
      integer(c_size_t), value :: nbytes
      type(*), target :: src(*), dst(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: src, dst
    end subroutine
    subroutine bspx_gather(root, src, dst, nbytes) bind(C)
      import
      integer(c_int), value :: root
      integer(c_size_t), value :: nbytes
      type(*), target :: src(*), dst(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: src, dst
    end subroutine
    subroutine bspx_scatter(root, src, dst, nbytes) bind(C)
      import
      integer(c_int), value :: root
      integer(c_size_t), value :: nbytes
      type(*), target :: src(*), dst(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: src, dst
    end subroutine
    subroutine bspx_allgather(src, dst, nbytes) bind(C)
      import
      integer(c_size_t), value :: nbytes
      type(*), target :: src(*), dst(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: src, dst
    end subroutine
    subroutine bspx_alltoall(src, dst, nbytes) bind(C)
      import
      integer(c_size_t), value :: nbytes
      type(*), target :: src(*), dst(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: src, dst
    end subroutine
    subroutine bspx_reduce(root, src, dst, count, type, op) bind(C)
      import
      integer(c_int), value :: root, type, op
      integer(c_size_t), value :: count
      type(*), target :: src(*), dst(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: src, dst
    end subroutine
    subroutine bspx_allreduce(src, dst, count, type, op) bind(C)
      import
      integer(c_int), value :: type, op
      integer(c_size_t), value :: count
      type(*), target :: src(*), dst(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: src, dst
    end subroutine
    subroutine bspx_scan(src, dst, count, type, op) bind(C)
      import
      integer(c_int), value :: type, op
      integer(c_size_t), value :: count
      type(*), target :: src(*), dst(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: src, dst
    end subroutine
    subroutine bspx_exscan(src, dst, count, type, op) bind(C)
      import
      integer(c_int), value :: type, op
      integer(c_size_t), value :: count
      type(*), target :: src(*), dst(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: src, dst
    end subroutine
    subroutine bspx_split(color, key) bind(C)
      import
      integer(c_int), value :: color, key
    end subroutine
    subroutine bspx_join() bind(C)
    end subroutine
  end interface
end module
