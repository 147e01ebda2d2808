package dev.weir;

/**
 * Says what is known about a failure from its exception alone. Implementations must be quick and
 * thread-safe; if one throws, the failure counts as {@link Kind#UNKNOWN}.
 *
 * <p>Where an exception's class says enough, {@link HandlerOptions.Builder#poison} and {@link
 * HandlerOptions.Builder#outage} do the same in one line. Every failure that they leave open comes
 * here. Bytes that cannot be decoded come as a {@link PoisonRecordException}, and a call or
 * aggregate that takes too long as a {@link java.util.concurrent.TimeoutException}. So {@code
 * failure -> Kind.OUTAGE} gives a consumer that never dead-letters a record.
 */
@FunctionalInterface
public interface FailureClassifier {
  /** Returns the kind of the failure. */
  Kind classify(Throwable failure);

  /**
   * Returns the default classifier, which yours can fall back on. The outermost exception in the
   * cause chain that it knows decides.
   *
   * <p>{@link PoisonRecordException} is poison. These are outages:
   *
   * <ul>
   *   <li>{@link OutageException}.
   *   <li>No connection: it is refused or times out, DNS or the TLS handshake fails, or a pool has
   *       none to give. This covers the JDK, HTTP clients, JDBC pools, Jedis and Lettuce.
   *   <li>Throttling, as the AWS SDK reports it or by an exception that is named for it.
   *   <li>From the AWS SDK: a 5xx status, denied access, missing or expired credentials, a missing
   *       table, queue, stream or bucket, and a KMS key that is disabled or unavailable.
   *   <li>A Kafka producer's timeout, gRPC's {@code UNAVAILABLE}, and OpenSearch's 429.
   *   <li>The SQLSTATE classes 08, 25, 28, 3D, 3F, 40, 42, 53, 55, 57 and 58, from JDBC or R2DBC.
   *       Among them are a missing column, a revoked grant, a deadlock, a lock or statement timeout
   *       and a read-only server. Not 25001 and 25P02, which a handler causes itself.
   *   <li>An {@code SQLRecoverableException}, a MySQL server that is read-only, and a MongoDB
   *       client that finds no server or connection in time.
   *   <li>A Redis server that is loading, full, read-only or cut off from its cluster, or refuses
   *       the login.
   *   <li>A broken deployment: a {@link LinkageError}, or a type that Jackson cannot bind.
   * </ul>
   *
   * <p>The rest is unknown. That includes an HTTP or Redis read that timed out, a 400 and a failed
   * condition, since one record can cause each of them.
   */
  static FailureClassifier standard() {
    return StandardClassifier.INSTANCE;
  }

  /** What a failure says about its record. */
  enum Kind {
    /**
     * The record can never succeed. It is dead-lettered at once.
     *
     * <p>A JVM that has sent 50 letters and handled no record yet may be a bad deployment. It
     * treats poison as an outage, for at most 30 minutes.
     */
    POISON,
    /**
     * Something else is down. The record waits, and gets no dead letter unless {@link
     * HandlerOptions.Builder#maxParkedAge} is set.
     */
    OUTAGE,
    /**
     * Either is possible. The record waits for a time, and is then dead-lettered; see {@link
     * HandlerOptions.Builder#poisonAfter}.
     *
     * <p>Weir waits less for a <i>suspect</i>, an unknown failure that is usually the record's
     * fault. That is not a kind that a classifier returns: Weir looks for it once the classifier
     * has said {@code UNKNOWN}. A suspect has an SQLSTATE of class 22 or 23, other than 23503, from
     * JDBC or R2DBC. Or its root cause is Bean Validation's {@code ConstraintViolationException}, a
     * {@link NullPointerException}, {@link IllegalArgumentException}, {@link ClassCastException},
     * {@link IndexOutOfBoundsException}, {@link ArithmeticException}, {@link
     * java.time.DateTimeException} or {@link StackOverflowError}.
     */
    UNKNOWN
  }
}
