// `state` holds a start and a length in `queue` for three generations in rotation: this turn's, the one being pushed,
// and one being cleared for the turn after.
var<private> tail: u32;

fn slot(turnsAhead: u32) -> u32 {
  return 2u * ((p.turn + turnsAhead) % 3u);
}

fn push(entry: u32) {
  store_queue(tail + add_state(slot(1u) + 1u, 1u), entry);
}

#if VISIT
// A dispatch for each generation is slow where a search is a long thread, so one thread takes many short generations.
fn visitAlone(start: u32, length: u32) {
  var first = start;
  var count = length;
  while (count > 0u && count <= ALONE_WIDTH && first - start < ALONE_VISITS) {
    tail = first + count;
    store_state(slot(1u) + 1u, 0u);
    for (; first < tail; first++) {
      visit(load_queue(first));
    }
    count = load_state(slot(1u) + 1u);
  }
  store_state(slot(1u), first);
}

fn item(thread: u32) {
  let start = load_state(slot(0u));
  let count = load_state(slot(0u) + 1u);
  let tooMany = (count + VISITS_A_THREAD - 1u) / VISITS_A_THREAD > p.threads;
  tail = start + count;
  if (thread == 0u) {
    store_state(slot(2u) + 1u, 0u);
    store_state(slot(1u), select(tail, start, tooMany));
    if (tooMany) {
      store_state(slot(1u) + 1u, count);
    } else if (count <= ALONE_WIDTH) {
      visitAlone(start, count);
    }
  }
  if (count > ALONE_WIDTH && !tooMany) {
    for (var i = thread; i < count; i += p.threads) {
      visit(load_queue(start + i));
    }
  }
}
#endif
