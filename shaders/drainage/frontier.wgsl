// `state` holds three turns in rotation: this one, the next, which counts the pushes, and the one after, which is
// cleared. A turn takes as much of one generation as its threads may, and leaves the rest to the next. The shader that
// includes this defines visit(entry, generation), which returns an entry for the same thread to go on with, or NONE.
var<private> tail: u32;

fn slot(turnsAhead: u32, part: u32) -> u32 {
  return TURN_WORDS * ((p.turn + turnsAhead) % 3u) + part;
}

fn push(entry: u32) {
  store_queue(tail + add_state(slot(1u, PUSHED), 1u), entry);
}

#if VISIT
fn item(thread: u32) {
  let start = load_state(slot(0u, HEAD));
  tail = load_state(slot(0u, TAIL)) + load_state(slot(0u, PUSHED));
  if ((start == tail) & (thread > 0u)) {
    return;
  }
  var end = load_state(slot(0u, GENERATION_END));
  var generations = load_state(slot(0u, GENERATIONS));
  if ((start == end) & (start < tail)) {
    end = tail;
    generations++;
  }
  var count = min(end - start, p.threads * VISITS_A_THREAD);
  // A dispatch for each generation is slow where a search is a long thread, so one thread takes many short generations.
  let alone = count <= ALONE_WIDTH;
  if (thread >= select(min(count, p.threads), 1u, alone)) {
    return;
  }
  var first = start;
  loop {
    // One loop both starts and continues visits, so that threads in step with each other seldom wait.
    var entry = NONE;
    for (var i = thread; (entry != NONE) | (i < count); ) {
      if (entry == NONE) {
        entry = load_queue(first + i);
        i += select(p.threads, 1u, alone);
      }
      entry = visit(entry, generations - 1u);
    }
    first += count;
    if (!alone) {
      break;
    }
    count = tail + load_state(slot(1u, PUSHED)) - first;
    if (count == 0u || count > ALONE_WIDTH || first - start >= ALONE_VISITS) {
      break;
    }
    end = first + count;
    generations++;
  }
  if (thread == 0u) {
    store_state(slot(1u, HEAD), first);
    store_state(slot(1u, GENERATION_END), end);
    store_state(slot(1u, GENERATIONS), generations);
    store_state(slot(1u, TAIL), tail);
    store_state(slot(1u, BUSY_TURNS), load_state(slot(0u, BUSY_TURNS)) + u32(first > start));
    store_state(slot(2u, PUSHED), 0u);
  }
}
#endif
