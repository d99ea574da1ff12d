/* The same-host protocol, for spin. The names are those of mpi_backend/ (channel.h, lane.c, pool.c,
 * wait.c, loans.c) and of bsp/sync.c. Each statement that touches shared memory is one step, and
 * memory is sequentially consistent: the C code says which orderings stand in for that.
 *
 * A deadlock or a lost wake-up is an invalid end state. Memory that is reused, swapped or given
 * back while somebody may read it fails an assertion.
 *
 * To be defined: P and SUPERSTEPS, and as 0 or 1 each of
 *   SLEEP   waiting processes sleep on the futex, with no time limit, as after a bare start
 *   TABLES  process 0 sends tables, in envelopes and in blocks that grow, swap and shrink; no
 *           block has two owners, so one sender shows all that can happen to them
 *   SIDE    a superstep has up to two exchanges on the side lane: statements, and replies
 *   LOANS   unbuffered transfers and bsp_direct_get */

#define MAIN_LANE 0
#define SIDE_LANE 1
#define EVERYBODY ((1 << P) - 1)
#define me _pid
#define IN_ENVELOPE 255

/* The vote's flags are ORed. LENDS stands for a loan's record in the sender's tables. */
#define DIGESTS_DIFFER 1
#define SOMEONE_GETS 2
#define LENDS 4

typedef envelope {
  byte exchange;
  byte flags;
  byte block = IN_ENVELOPE;
  byte contents
};
envelope envelopes[2 * P * P * 2];
#define envelope_for(lane, sender, receiver) \
  envelopes[((lane * P + sender) * P + receiver) * 2 + exchanges[lane] % 2]

/* What the table for `receiver` holds in a lane's exchange. Never 0, which a hole reads as. */
#define stamp(lane, exchange, receiver) (((exchange) * 2 + lane) * P + receiver)

/* Process 0's pool. Only `blocks` is shared. */
#define BLOCKS (2 * (P - 1) * 2)
#define holder_for(lane, receiver) ((lane * (P - 1) + receiver - 1) * 2 + set[lane])
byte blocks[BLOCKS];
byte held_by[BLOCKS], idle_from[BLOCKS];
#define is_idle(number) (idle_from[number] <= superstep)

/* The doorbell. rung[s] says that `rings` has changed since s read it. */
byte sleepers, rung = EVERYBODY, asleep;

byte loans_returned[P], published[P];
/* The programs' own memory, as the superstep in which it was last written. */
byte loan_source[P], put_target[P];

inline ring(whom) {
  if
  :: SLEEP && (sleepers & (whom)) ->
    sleepers = sleepers & ~(whom);
    rung = EVERYBODY;
    asleep = asleep & ~(whom)
  :: else
  fi
}

/* Spinning and yielding change nothing, so they are only a late first look. */
inline await(condition) {
#if SLEEP
  do
  :: condition -> break
  :: else ->
    rung = rung & ~(1 << me); sleepers = sleepers | 1 << me;
    if
    :: condition -> break /* the last look */
    :: else
    fi;
    atomic { asleep = asleep | (~rung & 1 << me) };
    !(asleep & 1 << me)
  od;
  rung = rung | 1 << me /* forgotten, to save states */
#else
  condition
#endif
}

/* A table may outgrow its block half way, and move to an idle one. A block that grows in place
 * keeps its bytes at their offset in the file, which no reader notices. */
inline fill_block(holder, contents) {
  atomic {
    blocks[held_by[holder]] = contents;
    idle_from[held_by[holder]] = superstep + 2;
    for (other : 0 .. BLOCKS - 1) {
      if
      :: !number && other != holder && blocks[held_by[other]] && is_idle(held_by[other]) ->
        number = held_by[other];
        held_by[other] = held_by[holder];
        held_by[holder] = number;
        blocks[number] = contents;
        idle_from[number] = superstep + 2;
        number = 1
      :: true
      fi
    };
    other = 0; number = 0
  }
}

inline fill_tables(lane) {
  if
  :: TABLES && me == 0 ->
    in_blocks = true;
    for (seat : 1 .. P - 1) {
      fill_block(holder_for(lane, seat), stamp(lane, exchanges[lane] + 1, seat))
    }
  :: in_blocks = false
  fi
}

/* At worst a sweep gives back every idle block. */
inline sweep_pool() {
  if
  :: TABLES && me == 0 ->
    d_step {
      for (number : 0 .. BLOCKS - 1) { blocks[number] = (is_idle(number) -> 0 : blocks[number]) };
      number = 0
    }
  :: true
  fi
}

inline send_envelopes(lane) {
  for (step : 1 .. P - 1) {
    seat = (me + step) % P;
    d_step {
      envelope_for(lane, me, seat).flags = mine;
      envelope_for(lane, me, seat).block =
        (in_blocks -> held_by[holder_for(lane, seat)] : IN_ENVELOPE);
      envelope_for(lane, me, seat).contents = (in_blocks -> 0 : stamp(lane, exchanges[lane], seat))
    };
    envelope_for(lane, me, seat).exchange = exchanges[lane]
  }
}

inline receive_envelopes(lane) {
  for (seat : 0 .. P - 1) {
    if
    :: seat != me ->
      await(envelope_for(lane, seat, me).exchange == exchanges[lane]);
      d_step {
        flags = flags | envelope_for(lane, seat, me).flags;
        arrived_in[lane] = (seat == 0 -> envelope_for(lane, 0, me).block : arrived_in[lane])
      }
    :: else
    fi
  }
}

/* A table that is right when it arrives and at its last use was right in between. */
inline read_table(lane) {
  assert(me == 0 || exchanges[lane] == 0 ||
         stamp(lane, exchanges[lane], me) ==
           (arrived_in[lane] == IN_ENVELOPE -> envelope_for(lane, 0, me).contents
                                             : blocks[arrived_in[lane]]))
}

inline exchange_on(lane) {
  exchanges[lane]++;
  send_envelopes(lane);
  in_blocks = false;
  receive_envelopes(lane);
  ring(EVERYBODY);
  set[lane] = 1 - set[lane];
  read_table(lane)
}

inline side_exchange(reason) {
  if
  :: flags & reason ->
    mine = 0;
    fill_tables(SIDE_LANE);
    exchange_on(SIDE_LANE)
  :: else
  fi
}

inline borrow() {
  for (seat : 0 .. P - 1) {
    if
    :: seat != me && (envelope_for(MAIN_LANE, seat, me).flags & LENDS) ->
      assert(loan_source[seat] == superstep - 1);
      loans_returned[seat]++;
      ring(1 << seat)
    :: else
    fi
  }
}

/* Nobody rings for this wait, which takes short naps instead. */
inline direct_get(owner) {
  published[owner] >= superstep;
  assert(put_target[owner] == superstep)
}

active [P] proctype member() {
  byte superstep, exchanges[2], set[2], arrived_in[2];
  byte mine, flags, lent_here, step, seat, other, number;
  bool in_blocks;

  d_step {
    for (number : 0 .. BLOCKS - 1) { held_by[number] = (me == 0 -> number : held_by[number]) };
    number = 0
  };
  do
  :: superstep < SUPERSTEPS ->
    /* The program's part. Its queue is the table that arrived last. */
    fill_tables(MAIN_LANE);
    if
    :: LOANS -> direct_get((me + 1) % P)
    :: else
    fi;
    read_table(MAIN_LANE);
    if
    :: mine = 0
    :: LOANS && me < 2 -> mine = LENDS; lent_here = lent_here + P - 1
    :: SIDE && me == 0 -> mine = SOMEONE_GETS
    :: SIDE && me == 0 -> mine = DIGESTS_DIFFER | SOMEONE_GETS
    fi;
    flags = mine;

    /* bsp_sync */
    exchange_on(MAIN_LANE);
    set[SIDE_LANE] = 0;
    superstep++;
    sweep_pool();
    side_exchange(DIGESTS_DIFFER);
    side_exchange(SOMEONE_GETS);
#if LOANS
    borrow();
    put_target[me] = superstep;
    await(loans_returned[me] == lent_here);
    published[me] = superstep;
    loan_source[me] = superstep
#endif
  :: else -> break
  od;
  read_table(MAIN_LANE)
}
