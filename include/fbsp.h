! Superstep: the Oxford toolset's Fortran interface, for fixed and free
! form. Pids start at 0. Sizes and offsets count bytes.
      INTEGER(4) BSPWORD, BSPINT, BSPREAL, BSPDOUBLE, BSPCOMPLEX
      PARAMETER (BSPWORD = 4, BSPINT = 4, BSPREAL = 4)
      PARAMETER (BSPDOUBLE = 8, BSPCOMPLEX = 8)

      INTEGER(4), EXTERNAL :: bsppid, bspnprocs
      REAL(8), EXTERNAL :: bsptime, bspdtime

! A buffer may have any type and rank. TARGET tells the compiler that a
! later call may change it. Level 1 is left out, because programs that
! include this file declare or define those names themselves.
      INTERFACE
        SUBROUTINE bspinit(spmd)
          EXTERNAL spmd
        END SUBROUTINE
        SUBROUTINE bspbegin(nprocs)
          INTEGER(4), INTENT(IN) :: nprocs
        END SUBROUTINE
        SUBROUTINE bspend()
        END SUBROUTINE
        SUBROUTINE bspabort(text)
          CHARACTER(*), INTENT(IN) :: text
        END SUBROUTINE
        SUBROUTINE bspsync()
        END SUBROUTINE
        SUBROUTINE bsppushreg(area, nbytes)
          INTEGER(4), INTENT(IN) :: nbytes
          INTEGER(4), TARGET :: area(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: area
        END SUBROUTINE
        SUBROUTINE bsppushregister(area, nbytes)
          INTEGER(4), INTENT(IN) :: nbytes
          INTEGER(4), TARGET :: area(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: area
        END SUBROUTINE
        SUBROUTINE bsppopreg(area)
          INTEGER(4), TARGET :: area(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: area
        END SUBROUTINE
        SUBROUTINE bsppopregister(area)
          INTEGER(4), TARGET :: area(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: area
        END SUBROUTINE
        SUBROUTINE bspput(pid, src, area, offset, nbytes)
          INTEGER(4), INTENT(IN) :: pid, offset, nbytes
          INTEGER(4), TARGET :: src(*), area(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: src, area
        END SUBROUTINE
        SUBROUTINE bsphpput(pid, src, area, offset, nbytes)
          INTEGER(4), INTENT(IN) :: pid, offset, nbytes
          INTEGER(4), TARGET :: src(*), area(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: src, area
        END SUBROUTINE
        SUBROUTINE bspget(pid, area, offset, dst, nbytes)
          INTEGER(4), INTENT(IN) :: pid, offset, nbytes
          INTEGER(4), TARGET :: area(*), dst(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: area, dst
        END SUBROUTINE
        SUBROUTINE bsphpget(pid, area, offset, dst, nbytes)
          INTEGER(4), INTENT(IN) :: pid, offset, nbytes
          INTEGER(4), TARGET :: area(*), dst(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: area, dst
        END SUBROUTINE
        SUBROUTINE bspput_common(pid, src, area, dst, nbytes)
          INTEGER(4), INTENT(IN) :: pid, nbytes
          INTEGER(4), TARGET :: src(*), area(*), dst(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: src, area, dst
        END SUBROUTINE
        SUBROUTINE bsphpput_common(pid, src, area, dst, nbytes)
          INTEGER(4), INTENT(IN) :: pid, nbytes
          INTEGER(4), TARGET :: src(*), area(*), dst(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: src, area, dst
        END SUBROUTINE
        SUBROUTINE bspget_common(pid, area, src, dst, nbytes)
          INTEGER(4), INTENT(IN) :: pid, nbytes
          INTEGER(4), TARGET :: area(*), src(*), dst(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: area, src, dst
        END SUBROUTINE
        SUBROUTINE bsphpget_common(pid, area, src, dst, nbytes)
          INTEGER(4), INTENT(IN) :: pid, nbytes
          INTEGER(4), TARGET :: area(*), src(*), dst(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: area, src, dst
        END SUBROUTINE
        SUBROUTINE bspsettagsize(nbytes)
          INTEGER(4), INTENT(INOUT) :: nbytes
        END SUBROUTINE
        SUBROUTINE bspsend(pid, tag, payload, nbytes)
          INTEGER(4), INTENT(IN) :: pid, nbytes
          INTEGER(4), TARGET :: tag(*), payload(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: tag, payload
        END SUBROUTINE
        SUBROUTINE bspqsize(messages, nbytes)
          INTEGER(4), INTENT(OUT) :: messages, nbytes
        END SUBROUTINE
        SUBROUTINE bspgettag(status, tag)
          INTEGER(4), INTENT(OUT) :: status
          INTEGER(4), TARGET :: tag(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: tag
        END SUBROUTINE
        SUBROUTINE bspmove(payload, nbytes)
          INTEGER(4), INTENT(IN) :: nbytes
          INTEGER(4), TARGET :: payload(*)
!GCC$ ATTRIBUTES NO_ARG_CHECK :: payload
        END SUBROUTINE
      END INTERFACE
