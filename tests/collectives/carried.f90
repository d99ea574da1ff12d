! Module variables that process 0 sets after bspinit reach the others.
module settings
  implicit none
  type :: table
    integer :: rows
    real(8), allocatable :: cells(:, :)
  end type
  integer :: nprocs
  character(10) :: label
  integer, allocatable :: numbers(:)
  type(table) :: grid
contains
  subroutine spmd()
    use bsp
    call bspbegin(nprocs)
    print '(a,5(1x,i0))', trim(label), nprocs, sum(numbers), lbound(numbers), grid%rows, &
      nint(sum(grid%cells))
    deallocate (numbers, grid%cells)
    call bspend()
  end subroutine
end module

program carried
  use bsp
  use settings
  implicit none
  call bspinit(spmd)
  nprocs = bspnprocs()
  label = 'carried'
  allocate (numbers(-4:95), source=2)
  grid%rows = 7
  allocate (grid%cells(7, 3), source=1d0)
  call spmd()
end program
