// `state` holds three generations in rotation: this turn's, the one being pushed, and one being cleared for the turn
// after. Each has its start in `queue`, its length and its number. The shader that includes this defines
// visit(entry, generation), which returns an entry for the same thread to go on with, or NONE.
const START = 0u;
const LENGTH = 1u;
const NUMBER = 2u;

var<private> tail: u32;

fn slot(turnsAhead: u32, part: u32) -> u32 {
  return GENERATION_WORDS * ((p.turn + turnsAhead) % 3u) + part;
}

fn push(entry: u32) {
  store_queue(tail + add_state(slot(1u, LENGTH), 1u), entry);
}

#if VISIT
fn item(thread: u32) {
  let start = load_state(slot(0u, START));
  var count = load_state(slot(0u, LENGTH));
  var generation = load_state(slot(0u, NUMBER));
  let tooMany = (count + VISITS_A_THREAD - 1u) / VISITS_A_THREAD > p.threads;
  // A dispatch for each generation is slow where a search is a long thread, so one thread takes many short generations.
  let alone = count <= ALONE_WIDTH;
  if (thread >= select(min(count, p.threads), 1u, alone)) {
    return;
  }
  var first = start;
  while (!tooMany) {
    tail = first + count;
    // One loop both starts and continues visits, so that threads in step with each other seldom wait.
    var entry = NONE;
    for (var i = thread; (entry != NONE) | (i < count); ) {
      if (entry == NONE) {
        entry = load_queue(first + i);
        i += select(p.threads, 1u, alone);
      }
      entry = visit(entry, generation);
    }
    first = tail;
    generation++;
    if (!alone) {
      break;
    }
    count = load_state(slot(1u, LENGTH));
    if (count == 0u || count > ALONE_WIDTH || first - start >= ALONE_VISITS) {
      break;
    }
    store_state(slot(1u, LENGTH), 0u);
  }
  if (thread == 0u) {
    store_state(slot(1u, START), first);
    store_state(slot(1u, NUMBER), generation);
    store_state(slot(2u, LENGTH), 0u);
    if (tooMany) {
      store_state(slot(1u, LENGTH), count);
    }
  }
}
#endif
