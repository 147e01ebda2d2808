package dev.weir.cli.put;

import dev.weir.cli.console.CommandFailure;
import dev.weir.cli.input.ArrayLines;
import dev.weir.cli.input.KeyChoice;
import dev.weir.cli.input.KeyChoice.NoKeyException;
import dev.weir.cli.input.NdjsonInput;
import dev.weir.cli.input.NdjsonInput.Line;
import dev.weir.cli.input.NotNdjsonException;
import dev.weir.operations.read.StreamName;
import dev.weir.operations.read.Timekeeper;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.exception.SdkServiceException;
import software.amazon.awssdk.services.kinesis.KinesisClient;

/** Sends one input of NDJSON to a stream, and accounts for each line that it did not send. */
final class Put {
  private static final Duration LINGER = Duration.ofMillis(100);
  private static final Duration INPUT_POLL = Duration.ofMillis(5);
  private static final int MAX_FAILED_KEYS = 10_000;
  private static final int SLOW_AFTER_REQUESTS = 200;

  /**
   * The account.
   *
   * @param unsent how many of the lines that were read were not sent
   * @param whole whether the input was read to its end
   */
  record Result(long sent, long unsent, boolean whole) {}

  /** What to make of an input that starts with a JSON array. */
  enum ArrayInput {
    REFUSE,
    SPLIT,
    KEEP
  }

  private final StreamWriter writer;
  private final Timekeeper time;
  private final Consumer<String> notes;
  private final LongConsumer progress;
  private final UnsentLines unsent;
  private long lastLine;
  private Instant heldSince = Instant.EPOCH;

  /**
   * Prepares a put.
   *
   * @param notes takes messages for the user, which never quote a line
   * @param progress takes the count of records sent, after each request
   */
  Put(
      KinesisClient kinesis,
      StreamName stream,
      Timekeeper time,
      Consumer<String> notes,
      LongConsumer progress) {
    this.unsent = new UnsentLines(notes);
    this.writer = new StreamWriter(kinesis, stream, time, unsent, notes);
    this.time = time;
    this.notes = notes;
    this.progress = progress;
  }

  /**
   * Sends the input. If reading fails or is interrupted, the lines before are still sent.
   *
   * @param ordered whether lines may share a key. A broken line then ends the reading, since any
   *     later one may have its key
   * @throws SdkException if a request fails as a whole
   */
  Result run(InputStream in, KeyChoice keys, boolean ordered, ArrayInput array)
      throws InterruptedException {
    try {
      String stop = read(new SendingWhileIdle(in), keys, ordered, array);
      while (!writer.isEmpty()) {
        send();
      }
      if (stop != null) {
        notes.accept(stop);
      }
      return new Result(writer.sent(), unsent.count(), stop == null);
    } catch (SdkException e) {
      if (writer.mayHaveStored() || !isRefusal(e)) {
        writer.abandon("the request that ended the put failed, perhaps after storing some");
        unsent.flush();
        notes.accept("sent " + writer.sent() + ", and read nothing after line " + lastLine);
      }
      throw e;
    } finally {
      unsent.flush();
    }
  }

  /** Returns whether the failed call is known to have stored nothing. */
  private static boolean isRefusal(SdkException e) {
    Integer attempts = e.numAttempts();
    if (e instanceof SdkServiceException answer) {
      // The answer to a repeated request says nothing of the attempts before it.
      return answer.statusCode() / 100 == 4 && (attempts == null || attempts == 1);
    }
    // Without credentials the SDK makes no attempt. Its timeouts, which are subclasses, count none.
    return attempts == null && e.getClass() == SdkClientException.class;
  }

  /** Returns why it stopped early, or null at the end of the input. */
  private @Nullable String read(InputStream in, KeyChoice keys, boolean ordered, ArrayInput array)
      throws InterruptedException {
    try {
      NdjsonInput input = new NdjsonInput(array == ArrayInput.SPLIT ? new ArrayLines(in) : in);
      for (Line line = input.next(); line != null; line = input.next()) {
        if (lastLine == 0 && array == ArrayInput.REFUSE) {
          refuseArray(line);
        }
        lastLine = line.number();
        String problem = line.problem();
        if (problem == null) {
          add(line, keys);
        } else {
          unsent.refused(problem);
          if (ordered) {
            return stopped("a later line could overtake it");
          }
          if (line.isUnfinished()) {
            return stopped("later lines may be parts of the JSON value that it starts");
          }
        }
        if (writer.failedKeys() >= MAX_FAILED_KEYS) {
          return stopped("lines of " + MAX_FAILED_KEYS + " keys have failed");
        }
      }
      return null;
    } catch (InterruptedIOException e) {
      return stopped("interrupted");
    } catch (IOException e) {
      if (lastLine == 0) {
        boolean splittable = e instanceof NotNdjsonException form && form.isArray();
        throw CommandFailure.badInput(
            ("the input cannot be read, so nothing was sent: " + e.getMessage())
                + (splittable ? ", and so does --array split" : ""));
      }
      return stopped("the input cannot be read: " + e.getMessage());
    }
  }

  /** An array may be one record or many, and a put cannot be taken back. */
  private static void refuseArray(Line first) {
    if (first.startsArray()) {
      throw CommandFailure.badInput(
          ("line " + first.number() + " starts a JSON array, so nothing was sent:")
              + " add --array split for a record of each element,"
              + " or --array keep for a record of each line");
    }
  }

  private String stopped(String why) {
    return "nothing after line " + lastLine + " was sent: " + why;
  }

  private void add(Line line, KeyChoice keys) throws InterruptedException {
    if (writer.isEmpty()) {
      heldSince = time.now();
    }
    try {
      writer.add(line.number(), keys.keyOf(line), line.data());
    } catch (NoKeyException e) {
      unsent.refused(String.valueOf(e.getMessage()));
    }
    while (writer.isFull()) {
      send();
    }
  }

  private void send() throws InterruptedException {
    long before = writer.requests();
    writer.send();
    unsent.flush();
    progress.accept(writer.sent());
    if (before < SLOW_AFTER_REQUESTS
        && writer.requests() == SLOW_AFTER_REQUESTS
        && writer.isWaitingOnKeys()) {
      notes.accept(
          "this is slow because few keys have most lines: Kinesis keeps a key's order only with"
              + " one request for each record. Random keys go 500 at a time, in no order");
    }
  }

  /** Sends what is held before a read that would wait, so a slow pipe delays no line. */
  private final class SendingWhileIdle extends FilterInputStream {
    SendingWhileIdle(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      try {
        while (!writer.isEmpty() && available() == 0) {
          if (Duration.between(heldSince, time.now()).abs().compareTo(LINGER) < 0) {
            time.sleep(INPUT_POLL);
          } else {
            send();
          }
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      }
      unsent.flush();
      return in.read(bytes, offset, length);
    }
  }
}
