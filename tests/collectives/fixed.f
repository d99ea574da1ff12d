C     Every call of fbsp.h, in fixed form, as an Oxford program makes it.
      PROGRAM FIXED
      INTEGER WANTED
      DOUBLE PRECISION TABLE(9)
      COMMON /SHARED/ TABLE, WANTED
      EXTERNAL SPMD
      PRINT '(A)', 'before'
      READ *, WANTED
      CALL BSPINIT(SPMD)
      TABLE(9) = 42
      CALL SPMD
      PRINT '(A)', 'after'
      END

      SUBROUTINE EXPECT(HOLDS, WHAT)
      LOGICAL HOLDS
      CHARACTER*(*) WHAT
      IF (.NOT. HOLDS) CALL BSPABORT(WHAT)
      END

      SUBROUTINE SPMD
      IMPLICIT NONE
      INCLUDE 'fbsp.h'
      INTEGER WANTED, P, S, NEXT, PREV
      DOUBLE PRECISION TABLE(9)
      COMMON /SHARED/ TABLE, WANTED
      CALL BSPBEGIN(WANTED)
      P = BSPNPROCS()
      S = BSPPID()
      NEXT = MOD(S + 1, P)
      PREV = MOD(S + P - 1, P)
      CALL EXPECT(P .EQ. WANTED .AND. TABLE(9) .GT. 41, 'COMMON')
      CALL EXPECT(BSPDTIME() .GE. 0 .AND. BSPTIME() .LT. 60, 'clocks')
      CALL MEMORY(S, NEXT, PREV)
      CALL BLOCKS(S, NEXT, PREV)
      CALL QUEUE(S, NEXT, PREV)
      CALL LEVEL1(S, P)
      CALL BSPEND()
      END

C     The optimiser must not keep X in a register across the sync.
      SUBROUTINE MEMORY(S, NEXT, PREV)
      INCLUDE 'fbsp.h'
      INTEGER S, NEXT, PREV, X, Y
      DOUBLE PRECISION A(2, 2), B
      CALL BSPPUSHREG(X, BSPINT)
      CALL BSPPUSHREGISTER(A, 4 * BSPDOUBLE)
      CALL BSPSYNC()
      X = 100 + S
      A(2, 1) = S
      CALL BSPPUT(NEXT, S, X, 0, BSPINT)
      CALL BSPGET(NEXT, X, 0, Y, BSPINT)
      CALL BSPHPPUT(NEXT, A(2, 1), A, 3 * BSPDOUBLE, BSPDOUBLE)
      CALL BSPHPGET(NEXT, A, BSPDOUBLE, B, BSPDOUBLE)
      Y = -1
      CALL BSPSYNC()
      CALL EXPECT(X .EQ. PREV .AND. Y .EQ. 100 + NEXT, 'put, get')
      CALL EXPECT(NINT(A(2,2)) .EQ. PREV .AND. NINT(B) .EQ. NEXT, 'hp')
      CALL BSPPOPREGISTER(A)
      CALL BSPPOPREG(X)
      END

      SUBROUTINE BLOCKS(S, NEXT, PREV)
      INCLUDE 'fbsp.h'
      INTEGER S, NEXT, PREV, I, J, K, L, M
      COMMON /AREA/ I, J, K
      CALL BSPPUSHREG(I, 3 * BSPWORD)
      CALL BSPSYNC()
      CALL BSPPUT_COMMON(NEXT, S, I, J, BSPINT)
      CALL BSPHPPUT_COMMON(PREV, S, I, K, BSPINT)
      CALL BSPSYNC()
      CALL BSPGET_COMMON(NEXT, I, J, L, BSPINT)
      CALL BSPHPGET_COMMON(PREV, I, K, M, BSPINT)
      CALL BSPSYNC()
      CALL EXPECT(J .EQ. PREV .AND. K .EQ. NEXT, 'put_common')
      CALL EXPECT(L .EQ. S .AND. M .EQ. S, 'get_common')
      END

      SUBROUTINE QUEUE(S, NEXT, PREV)
      INCLUDE 'fbsp.h'
      INTEGER S, NEXT, PREV, N, NBYTES, TAG
      CHARACTER*5 WORD
      N = BSPINT
      CALL BSPSETTAGSIZE(N)
      CALL EXPECT(N .EQ. 0, 'settagsize')
      CALL BSPSYNC()
      CALL BSPSEND(NEXT, S, 'hello', 5)
      CALL BSPSYNC()
      CALL BSPQSIZE(N, NBYTES)
      CALL EXPECT(N .EQ. 1 .AND. NBYTES .EQ. 5, 'qsize')
      CALL BSPGETTAG(N, TAG)
      CALL BSPMOVE(WORD, N)
      CALL EXPECT(TAG .EQ. PREV .AND. WORD .EQ. 'hello', 'move')
      CALL BSPGETTAG(N, TAG)
      CALL EXPECT(N .EQ. -1, 'an empty queue')
      END

      SUBROUTINE LEVEL1(S, P)
      INCLUDE 'fbsp.h'
      INTEGER S, P, N, BSPSUMI, BSPMAXI
      REAL R
      EXTERNAL DIGITS
      N = S
      R = S
      CALL BSPBCAST(P - 1, N, N, BSPINT)
      CALL BSPBCAST(1, R, R, BSPREAL)
      CALL EXPECT(N .EQ. P - 1 .AND. NINT(R) .EQ. 1, 'bcast')
      CALL BSPFOLD(DIGITS, S + 1, N, BSPINT)
      CALL EXPECT(N .EQ. 123, 'fold')
      CALL EXPECT(BSPSUMI(S) .EQ. 3, 'sumi')
      CALL EXPECT(BSPMAXI(S) .EQ. -7, 'our own bspmaxi')
      END

      SUBROUTINE DIGITS(BOTH, LEFT, RIGHT, NBYTES)
      INTEGER BOTH, LEFT, RIGHT, NBYTES
      CALL EXPECT(NBYTES .EQ. 4, 'the size of an operand')
      BOTH = LEFT * 10**INT(LOG10(RIGHT + 0.5) + 1) + RIGHT
      END

      INTEGER FUNCTION BSPMAXI(I)
      INCLUDE 'fbsp.h'
      BSPMAXI = -7 + 0 * I
      END
