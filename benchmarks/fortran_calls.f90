! Times calls on one word made from Fortran and from C (c_calls.c), in turn. Prints the nanoseconds a
! call, with its share of the sync, of the quickest batch.
program fortran_calls
  use bsp
  use, intrinsic :: iso_c_binding, only: c_double, c_int
  implicit none
  interface
    subroutine work_in_c(kind, next, own, area, count) bind(C)
      import
      integer(c_int), value :: kind, next, count
      real(c_double), target :: own(*), area(*)
    end subroutine
  end interface
  character(14), parameter :: kinds(8) = [character(14) :: 'put', 'put with gaps', 'get with gaps', &
                                          'send and move', 'sync', 'sumd', 'bcast', 'bspx_allreduce']
  integer, parameter :: count = 3000, batches = 100
  real(8), target :: own(count) = 1, area(2*count) = 1
  real(8) :: best(2), start
  integer :: next, kind, batch, language, repeats, step

  call bspbegin(bspnprocs())
  next = mod(bsppid() + 1, bspnprocs())
  call bsppushreg(area, 2*count*BSPDOUBLE)
  call bspsync()
  do kind = 1, size(kinds)
    repeats = merge(30, 1, kind <= 4) ! The others end a superstep at each call.
    best = huge(best)
    do batch = 1, 2*batches
      language = 1 + mod(batch, 2)
      start = bsptime()
      do step = 1, repeats
        if (language == 1) call work_in_fortran()
        if (language == 2) call work_in_c(kind, next, own, area, count)
      end do
      best(language) = min(best(language), (bsptime() - start)*1d9/(count*repeats))
    end do
    if (bsppid() == 0) print '(2a,f7.2,a,f7.2,a,f5.2)', kinds(kind), ': Fortran ', best(1), &
      ', C ', best(2), ', ratio ', best(1)/best(2)
  end do
  call bspend()

contains

  subroutine work_in_fortran()
    integer :: i
    select case (kind)
    case (1, 2)
      do i = 1, count
        call bspput(next, own(i), area, (i - 1)*kind*BSPDOUBLE, BSPDOUBLE)
      end do
      call bspsync()
    case (3)
      do i = 1, count
        call bspget(next, area, (i - 1)*2*BSPDOUBLE, own(i), BSPDOUBLE)
      end do
      call bspsync()
    case (4)
      do i = 1, count
        call bspsend(next, i, own(i), BSPDOUBLE)
      end do
      call bspsync()
      do i = 1, count
        call bspmove(own(i), BSPDOUBLE)
      end do
    case (5)
      do i = 1, count
        call bspsync()
      end do
    case (6)
      do i = 1, count
        area(i) = bspsumd(own(i))
      end do
    case (7)
      do i = 1, count
        call bspbcast(0, own(i), area(i), BSPDOUBLE)
      end do
    case (8)
      do i = 1, count
        call bspx_allreduce(own(i), area(i), 1_c_size_t, BSPX_DOUBLE, BSPX_SUM)
      end do
    end select
  end subroutine
end program
