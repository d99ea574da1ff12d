! Times supersteps of one-word puts made from Fortran and from C (c_puts.c), in turn. Prints the
! nanoseconds a put, with the sync, of the quickest batch.
program fortran_puts
  use bsp
  use, intrinsic :: iso_c_binding, only: c_double, c_int
  implicit none
  interface
    subroutine c_puts(pid, src, area, count, stride) bind(C)
      import
      integer(c_int), value :: pid, count, stride
      real(c_double), target :: src(*), area(*)
    end subroutine
  end interface
  integer, parameter :: count = 3000, supersteps = 50, batches = 100
  real(8) :: src(count) = 1, area(2*count), best(2), start
  integer :: next, stride, batch, language, step, i

  call bspbegin(bspnprocs())
  next = mod(bsppid() + 1, bspnprocs())
  call bsppushreg(area, 2*count*BSPDOUBLE)
  call bspsync()
  do stride = BSPDOUBLE, 2*BSPDOUBLE, BSPDOUBLE
    best = huge(best)
    do batch = 1, 2*batches
      language = 1 + mod(batch, 2)
      start = bsptime()
      do step = 1, supersteps
        if (language == 1) then
          do i = 1, count
            call bspput(next, src(i), area, (i - 1)*stride, BSPDOUBLE)
          end do
        else
          call c_puts(next, src, area, count, stride)
        end if
        call bspsync()
      end do
      best(language) = min(best(language), (bsptime() - start)*1d9/(count*supersteps))
    end do
    if (bsppid() == 0) print '(a,i2,3(a,f5.2))', 'stride ', stride, ': Fortran ', best(1), &
      ', C ', best(2), ', ratio ', best(1)/best(2)
  end do
  call bspend()
end program
