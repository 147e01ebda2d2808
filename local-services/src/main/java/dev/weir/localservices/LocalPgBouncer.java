package dev.weir.localservices;

import java.io.IOException;
import java.util.Map;

/**
 * The installed PgBouncer in transaction mode, before a {@link LocalPostgres}. It ends as that
 * does.
 */
public final class LocalPgBouncer implements AutoCloseable {
  private final LocalPostgres server;
  private final ServerScript script;

  /** Starts one whose clients share so many connections to the server. */
  public LocalPgBouncer(LocalPostgres server, int connections) throws IOException {
    this.server = server;
    this.script =
        new ServerScript(
            "PgBouncer",
            "pgbouncer.sh",
            Map.of(
                "PASSWORD", server.password,
                "SERVER_PORT", Integer.toString(server.port()),
                "CONNECTIONS", Integer.toString(connections)));
  }

  public String jdbcUrl() {
    return server.jdbcUrlAt(script.port);
  }

  @Override
  public void close() throws IOException {
    script.stop();
  }
}
