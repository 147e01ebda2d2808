package dev.weir.localservices;

import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * A PostgreSQL cluster with no data, on a free port of 127.0.0.1. It ends and its files are deleted
 * on {@link #close()}, or with this JVM even if that is killed.
 *
 * <p>It runs the PostgreSQL that is installed. So use it in {@code *IT} classes only: {@code mvn
 * package} must work without one.
 */
public final class LocalPostgres implements AutoCloseable {
  final String password;
  private final ServerScript script;

  private LocalPostgres(String password, String primaryPort) throws IOException {
    this.password = password;
    this.script =
        new ServerScript(
            "PostgreSQL", "postgres.sh", Map.of("PASSWORD", password, "PRIMARY_PORT", primaryPort));
  }

  /**
   * Starts a cluster, and returns once it accepts connections.
   *
   * @throws IOException if PostgreSQL is not installed or does not start; the message says which
   */
  public static LocalPostgres start() throws IOException {
    return new LocalPostgres(UUID.randomUUID().toString(), "");
  }

  /** Starts a read-only copy that follows this server, until {@code SELECT pg_promote()}. */
  public LocalPostgres startStandby() throws IOException {
    return new LocalPostgres(password, Integer.toString(port()));
  }

  public int port() {
    return script.port;
  }

  /** Returns a JDBC URL that logs in as the superuser. */
  public String jdbcUrl() {
    return jdbcUrlAt(port());
  }

  /** Returns that URL with other ports, such as those of a proxy or of standbys. */
  public String jdbcUrlAt(int... ports) {
    String hosts =
        Arrays.stream(ports).mapToObj(port -> "127.0.0.1:" + port).collect(Collectors.joining(","));
    return "jdbc:postgresql://" + hosts + "/postgres?user=postgres&password=" + password;
  }

  /** Stops the server and waits until it and its files are gone. */
  @Override
  public void close() throws IOException {
    script.stop();
  }
}
