! Usage: free SCENARIO. The module bsp, output, and mistakes, on three processes.
program free
  use bsp
  implicit none
  character(20) :: scenario, name
  integer :: s, step, log

  call get_command_argument(1, scenario)
  if (scenario == 'files') then
    open (newunit=log, file='before.txt')
    write (log, '(a)') 'once'
  end if
  call bspbegin(bspnprocs())
  s = bsppid()
  select case (scenario)
  case ('calls')
    call use_level1()
    call use_collectives()
  case ('turns')
    do step = 0, 5
      if (s == 2 - mod(step, 3)) print '(i0)', step
      call bspsync()
    end do
    print '(a,i0)', 'sum ', bspsumi(s) ! A sync inside an output statement.
  case ('files', 'stop')
    write (name, '(2a)') achar(iachar('a') + s), '.txt'
    open (newunit=log, file=name)
    write (log, '(a,i0)') 'new ', s
    write (2000 + s, '(a,i0)') 'numbered ', s
    if (scenario == 'stop') stop
  case ('abort')
    if (s == 1) print '(a)', 'last words'
    if (s == 1) call bspabort('100%s wrong   ')
    call bspsync()
  case ('unregistered')
    call put_wrongly()
    call bspsync()
  case ('in_statement')
    if (s == 1) print *, bspsumi(s) ! at sum
    call bspsync()
  end select
  call bspend()

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) call bspabort(what)
  end subroutine

  subroutine use_level1()
    integer :: all(3), own
    external :: add
    call bspgather(1, s, all, BSPINT)
    call bspscatter(1, all, own, BSPINT)
    call expect(own == s, 'gather, scatter')
    call bspscan(add, s + 1, own, BSPINT)
    call expect(own == bspsumi_prefix(s + 1), 'scan')
    call expect(nint(bspproductr(s + 2.0)) == 24, 'productr')
    call expect(nint(bspmind_prefix(-1d0*s)) == -s, 'mind_prefix')
    call expect(.not. bspall(s > 0), 'all')
    call expect(bspany(s > 1), 'any')
  end subroutine

  subroutine use_collectives()
    integer(c_size_t), parameter :: one = 1
    integer, parameter :: operators(9) = [BSPX_SUM, BSPX_PRODUCT, BSPX_MIN, BSPX_MAX, BSPX_AND, &
                                          BSPX_OR, BSPX_BIT_AND, BSPX_BIT_OR, BSPX_BIT_XOR]
    integer, parameter :: results(9) = [28, 660, 5, 12, 1, 1, 0, 15, 2], operands(0:2) = [5, 11, 12]
    integer :: i, n, all(3)
    integer(1) :: i8
    integer(2) :: i16
    integer(8) :: i64
    real(4) :: r4
    real(8) :: r8
    do i = 1, 9
      call bspx_allreduce(operands(s), n, one, BSPX_INT, operators(i))
      call expect(n == results(i), 'operators')
    end do
    call bspx_allreduce(int(s - 1, 1), i8, one, BSPX_INT8, BSPX_MIN)
    call bspx_scan(int(1000 - 1000*s, 2), i16, one, BSPX_INT16, BSPX_MIN)
    call bspx_allreduce((s - 1)*2_8**40, i64, one, BSPX_INT64, BSPX_MIN)
    call bspx_exscan(0.5, r4, one, BSPX_FLOAT, BSPX_SUM)
    call bspx_reduce(2, 1.5d0, r8, one, BSPX_DOUBLE, BSPX_SUM)
    call bspx_broadcast(2, r8, r8, 8*one)
    call expect(i8 == -1 .and. i16 == 1000 - 1000*s .and. i64 == -2_8**40, 'integers')
    call expect(nint(2*r4) == s .and. nint(2*r8) == 9, 'reals')
    call bspx_alltoall([s, s, s], all, 4*one)
    call bspx_scatter(0, all, n, 4*one)
    call bspx_gather(0, n, all, 4*one)
    call expect(n == s .and. sum(all) == 3, 'moves')
    call bspx_split(mod(s, 2), -s)
    call bspx_allgather(s, all, 4*one)
    call expect(bspnprocs() == 2 - mod(s, 2) .and. all(1) == 2 - mod(s, 2), 'split')
    call bspx_join()
  end subroutine
end program

subroutine add(total, left, right, nbytes)
  integer :: total, left, right, nbytes
  total = left + right + nbytes - 4
end subroutine

subroutine put_wrongly()
  implicit none
  include 'fbsp.h'
  integer, save :: x
  if (bsppid() == 1) call bspput(0, x, x, 0, BSPINT) ! at put
end subroutine
