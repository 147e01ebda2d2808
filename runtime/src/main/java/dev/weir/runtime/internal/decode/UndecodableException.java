package dev.weir.runtime.internal.decode;

import dev.weir.PoisonRecordException;
import org.jspecify.annotations.Nullable;

/** Bytes that Weir cannot decode. The message is safe to log; its cause may quote the payload. */
public final class UndecodableException extends PoisonRecordException {
  private static final long serialVersionUID = 1L;

  private final @Nullable Throwable thrownByPayload;
  private final @Nullable String quote;

  public UndecodableException(String message) {
    this(message, null);
  }

  public UndecodableException(String message, @Nullable Throwable cause) {
    this(message, cause, null, null);
  }

  /**
   * Creates the exception.
   *
   * @param quote the text of the payload that is at fault, for its dead letter and never the log
   */
  public UndecodableException(
      String message,
      @Nullable Throwable cause,
      @Nullable Throwable thrownByPayload,
      @Nullable String quote) {
    super(message, cause);
    this.thrownByPayload = thrownByPayload;
    this.quote = quote;
  }

  /** Returns the message for a dead letter. */
  public String withQuote() {
    return quote == null ? String.valueOf(getMessage()) : getMessage() + ": " + quote;
  }

  /** Returns this failure as one of something inside the record. */
  public UndecodableException within(String what) {
    return new UndecodableException(
        "in " + what + ": " + getMessage(), getCause(), thrownByPayload, quote);
  }

  /**
   * Returns what the payload's own code threw: its constructor, a setter or its deserializer. That
   * may be an outage, whereas what a parser says of the bytes never is.
   */
  public @Nullable Throwable thrownByPayload() {
    return thrownByPayload;
  }
}
