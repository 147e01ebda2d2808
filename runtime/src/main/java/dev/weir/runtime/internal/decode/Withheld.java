package dev.weir.runtime.internal.decode;

import dev.weir.PoisonRecordException;

/**
 * Stands in a cause chain before exceptions whose messages may quote decrypted text. They are
 * classified as ever, but only their classes and stacks are stored.
 */
public final class Withheld extends Exception {
  private static final long serialVersionUID = 1L;

  private final Throwable thrown;

  Withheld(Throwable thrown) {
    super("decoding decrypted bytes threw " + thrown.getClass().getName(), thrown, false, false);
    this.thrown = thrown;
  }

  /** Returns what was really thrown. */
  public static Throwable unwrap(Throwable error) {
    return error instanceof Withheld withheld ? withheld.thrown : error;
  }

  /** Returns what to throw in place of a failure of code that has seen decrypted text. */
  static Exception of(Throwable thrown) {
    if (thrown instanceof Withheld already) {
      return already;
    }
    if (thrown instanceof UndecodableException own) {
      Throwable cause = own.getCause();
      return new UndecodableException(
          String.valueOf(own.getMessage()),
          cause == null ? null : new Withheld(cause),
          own.thrownByPayload(),
          null);
    }
    return thrown instanceof PoisonRecordException
        ? new UndecodableException(
            "the decoder threw " + thrown.getClass().getName(), new Withheld(thrown))
        : new Withheld(thrown);
  }
}
