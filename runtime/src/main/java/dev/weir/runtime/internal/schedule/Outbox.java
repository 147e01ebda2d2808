package dev.weir.runtime.internal.schedule;

import static dev.weir.runtime.internal.platform.Job.NEVER;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.amazonaws.services.lambda.runtime.Context;
import dev.weir.DeadLetter;
import dev.weir.DeadLetterSink;
import dev.weir.runtime.internal.platform.Deadline;
import dev.weir.runtime.internal.platform.Step;
import dev.weir.runtime.internal.records.StreamRecord;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gathers dead letters, sends them in groups, and settles the records that the sink accepts. */
final class Outbox {
  private static final int GROUP_LETTERS = 10;
  private static final int GROUP_BYTES = 1024 * 1024;

  private record Letter(Entry entry, DeadLetter.Failure failure, long since) {}

  private final Parts parts;
  private final Ledger ledger;
  private final DeadLetterSink sink;
  private final ArrayDeque<Letter> unsent = new ArrayDeque<>();
  private @Nullable Entry droppedBehind;
  private boolean sending;

  Outbox(Parts parts, DeadLetterSink sink) {
    this.parts = parts;
    this.ledger = parts.ledger;
    this.sink = sink;
  }

  /** Gives up on an active record for its last failure. */
  void add(Entry entry) {
    DeadLetter.Failure failure = Objects.requireNonNull(entry.failure).forLetter(entry.attempts);
    entry.lane.unsentLetters++;
    unsent.add(new Letter(entry, failure, parts.invocation.elapsed()));
    ledger.move(entry, State.SENDING);
  }

  /** Drops the letters of records that come again anyway, and would then get a second one. */
  void dropHeld() {
    if (Objects.equals(ledger.firstReported(), droppedBehind)) {
      return;
    }
    droppedBehind = ledger.firstReported();
    for (Iterator<Letter> each = unsent.iterator(); each.hasNext(); ) {
      Entry entry = each.next().entry();
      if (ledger.isHeld(entry)) {
        each.remove();
        entry.lane.unsentLetters--;
        ledger.move(entry, State.LEFT);
      }
    }
  }

  /**
   * Returns whether the record's call must wait for letters: those of its key, or so many that
   * calls would run ahead of the checkpoint and be repeated.
   */
  boolean holdsBack(Entry entry) {
    return entry.lane.unsentLetters > 0 || unsent.size() >= 2 * GROUP_LETTERS;
  }

  /** Returns when the letters are sent even if no more join them. */
  long dueAt() {
    return sending || unsent.isEmpty()
        ? NEVER
        : Math.min(unsent.getFirst().since() + parts.deadline.letterDelay, parts.deadline.stopAt);
  }

  /** Returns a step that sends letters, if any are due. */
  @Nullable Step next(long now, boolean hurry) {
    if (sending
        || unsent.isEmpty()
        || !(hurry || unsent.size() >= GROUP_LETTERS || now >= dueAt())) {
      return null;
    }
    List<Letter> group = new ArrayList<>();
    long bytes = 0;
    while (!unsent.isEmpty() && group.size() < GROUP_LETTERS && bytes < GROUP_BYTES) {
      Letter letter = unsent.removeFirst();
      group.add(letter);
      bytes += letter.entry().record.data().length;
    }
    sending = true;
    // The bytes go to two queues, if there is one for copies.
    long allowed = Deadline.REQUEST_LIMIT + SECONDS.toNanos(2 * bytes / GROUP_BYTES);
    return new Send(group, now, Math.min(now + allowed, parts.deadline.answerAt));
  }

  private final class Send extends Request {
    private final List<Letter> group;
    private Map<String, String> refusals = Map.of();

    Send(List<Letter> group, long now, long limitAt) {
      super(now, limitAt);
      this.group = group;
    }

    @Override
    protected void ask(Duration timeout) throws Exception {
      Context context = parts.invocation.context;
      DeadLetter.Sender sender =
          new DeadLetter.Sender(
              context == null ? null : context.getFunctionName(),
              context == null ? null : context.getFunctionVersion(),
              parts.invocation.requestId(),
              parts.invocation.now());
      List<DeadLetter> letters = new ArrayList<>();
      for (Letter letter : group) {
        StreamRecord record = letter.entry().record;
        letters.add(
            new DeadLetter(
                record.id(),
                record.origin(),
                ByteBuffer.wrap(record.data()),
                letter.failure(),
                sender));
      }
      refusals = Map.copyOf(sink.send(List.copyOf(letters), timeout));
      if (!letters.stream().map(DeadLetter::id).toList().containsAll(refusals.keySet())) {
        throw new IllegalStateException("the sink refused an id that it was not given");
      }
    }

    @Override
    protected void answered(long now) {
      group.forEach(letter -> close(letter.entry(), refusals.get(letter.entry().record.id())));
    }

    @Override
    protected void failed(List<DeadLetter.Cause> causes) {
      // The message of a user's sink may quote the letter.
      String refusal =
          causes.isEmpty()
              ? "the dead-letter queue did not answer in time"
              : "the sink threw " + causes.get(0).type();
      group.forEach(letter -> close(letter.entry(), refusal));
    }

    private void close(Entry entry, @Nullable String refusal) {
      sending = false;
      entry.lane.unsentLetters--;
      if (refusal == null) {
        parts.hungCalls.release(entry.record);
        ledger.move(entry, State.DEAD_LETTERED);
        return;
      }
      ledger.note(entry, "could not be dead-lettered: " + refusal);
      // A request that started this late had too little time, which is not the queue's fault.
      ledger.move(entry, startedAt > parts.deadline.stopAt ? State.LEFT : State.REPORTED);
    }
  }
}
