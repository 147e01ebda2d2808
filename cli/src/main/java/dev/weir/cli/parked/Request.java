package dev.weir.cli.parked;

import dev.weir.runtime.internal.parking.ParkedKey;
import dev.weir.runtime.internal.parking.Progress;
import java.io.IOException;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a person wants of one key, followed until the function has done it. */
public final class Request {
  /** How far it has come. */
  enum State {
    /** Nothing has been changed yet. */
    BUSY,
    /** It was being stored when AWS failed. */
    UNCERTAIN,
    /** It is stored, and the function has yet to act on it. */
    REQUESTED,
    RETURNED,
    DRAINING,
    STILL_FAILING,
    DEAD_LETTERED,
    /** It cannot be done, and nothing was changed. */
    REFUSED,
    UNREADABLE;

    boolean isOpen() {
      return this == BUSY || this == UNCERTAIN || this == REQUESTED;
    }

    boolean isSuccess() {
      return this == RETURNED || this == DRAINING || this == DEAD_LETTERED;
    }
  }

  final Listed selected;
  private final boolean giveUp;
  private final Predicate<Listed> stillWanted;
  private final @Nullable String wantedRecord;
  private State state = State.BUSY;
  private String detail = "the function was at work on it; nothing was changed";
  private @Nullable String recordId;

  /** Why the first record could not be read a moment ago. */
  private @Nullable String fault;

  /**
   * Creates a request.
   *
   * @param wantedRecord the id that the record to give up must have, if the user named one
   */
  Request(
      Listed selected,
      boolean giveUp,
      Predicate<Listed> stillWanted,
      @Nullable String wantedRecord) {
    this.selected = selected;
    this.giveUp = giveUp;
    this.stillWanted = stillWanted;
    this.wantedRecord = wantedRecord;
  }

  State state() {
    return state;
  }

  String detail() {
    return detail;
  }

  @Nullable String recordId() {
    return recordId;
  }

  static boolean hasSameHead(ParkedKey before, ParkedKey now) {
    return before.epoch().equals(now.epoch())
        && before.progress().head().done() == now.progress().head().done();
  }

  /** Takes the next step, given a fresh reading of the key, or null if it is not parked. */
  void advance(@Nullable Listed reading, ParkingTable table) {
    ParkedKey before = selected.key();
    ParkedKey now = reading == null ? null : reading.key();
    if (before == null) {
      end(State.UNREADABLE, selected.cause());
    } else if (reading != null && now == null) {
      end(State.UNREADABLE, reading.cause());
    } else if (reading == null || now == null || !hasSameHead(before, now)) {
      headHasLeft(before, now);
    } else if (state == State.BUSY) {
      ask(reading, now, table);
    } else if (!now.progress().isLeased(Instant.now()) && now.progress().lastTry().tries() > 0) {
      // Asking set the tries to zero.
      end(
          State.STILL_FAILING,
          (giveUp ? "the next try will attempt its letter again: " : "") + reading.cause());
    }
  }

  private void headHasLeft(ParkedKey before, @Nullable ParkedKey now) {
    if (giveUp && state == State.BUSY) {
      end(State.REFUSED, "the selected record has left by itself; nothing was given up");
    } else if (giveUp) {
      end(State.DEAD_LETTERED, "record " + recordId);
    } else if (now == null) {
      end(State.RETURNED, "it is back on the stream");
    } else if (!now.epoch().equals(before.epoch())) {
      end(
          State.STILL_FAILING,
          "it returned, and is parked again: " + now.progress().lastTry().cause());
    } else {
      end(
          State.DRAINING,
          "it is past its first record, with " + KeyText.count(now.records(), "record") + " left");
    }
  }

  private void ask(Listed reading, ParkedKey key, ParkingTable table) {
    if (key.progress().isLeased(Instant.now()) || (giveUp && !mayGiveUp(reading, key, table))) {
      return;
    }
    end(State.UNCERTAIN, "the request may be stored; see weir parked list");
    if (!table.tryNow(key, giveUp)) {
      end(State.BUSY, "the function was at work on it; nothing was changed");
    } else if (giveUp) {
      end(State.REQUESTED, "the key's next try will dead-letter record " + recordId);
    } else {
      end(State.REQUESTED, "its next try is due");
    }
  }

  private boolean mayGiveUp(Listed reading, ParkedKey key, ParkingTable table) {
    if (key.records() == 0) {
      end(State.REFUSED, "it has no record now: it is just being parked or released");
      return false;
    }
    if (mayBeUntried(key.progress())) {
      return false;
    }
    if (!stillWanted.test(reading)) {
      end(State.REFUSED, "its cause has changed to: " + reading.cause());
      return false;
    }
    try {
      recordId = table.first(key).id();
    } catch (IOException e) {
      // The function deletes a segment once it is past it, which the next reading would show.
      if (fault != null) {
        end(State.UNREADABLE, fault);
      }
      fault = String.valueOf(e.getMessage());
      return false;
    }
    if (wantedRecord != null && !wantedRecord.equals(recordId)) {
      end(State.REFUSED, "its first record is " + recordId + "; nothing was given up");
      return false;
    }
    return true;
  }

  /**
   * A key that drains keeps its old cause between two tries, although its first record may be
   * sound. The next try is due at once, and shows which it is.
   */
  private static boolean mayBeUntried(Progress progress) {
    Progress.Head head = progress.head();
    return head.done() > 0
        && progress.lastTry().tries() == 0
        && head.unknownSince() == null
        && progress.leasedUntil() == null
        && !head.giveUp();
  }

  private void end(State next, String why) {
    state = next;
    detail = why;
  }
}
