! Pi, as the integral of 4 / (1 + x^2) from 0 to 1, by the midpoint rule.
!
!   bspfort -O2 pi.f90 -o pi && bsprun -n 4 ./pi
!
! The intervals are dealt out cyclically. BSP cost: 6 n/p + p + (p-1) g + 2 l.
program pi
  use bsp
  implicit none
  integer, parameter :: n = 1000000
  integer :: p, s, i, t
  real(8) :: mine, total
  real(8), allocatable, target :: parts(:)

  call bspbegin(bspnprocs())
  p = bspnprocs()
  s = bsppid()
  allocate (parts(0:p - 1))
  call bsppushreg(parts, p * BSPDOUBLE)
  call bspsync()

  mine = 0
  do i = s, n - 1, p
    mine = mine + 4 / (1 + ((i + 0.5d0) / n)**2)
  end do
  do t = 0, p - 1
    call bspput(t, mine, parts, s * BSPDOUBLE, BSPDOUBLE)
  end do
  call bsppopreg(parts)
  call bspsync()

  total = sum(parts) / n
  deallocate (parts)
  if (.not. abs(total - acos(-1d0)) < 1d-10) call bspabort('The sum is not pi.')
  if (s == 0) print '(a, f11.9, a, i0, a)', 'Pi is ', total, ' (p = ', p, ').'
  call bspend()
end program
