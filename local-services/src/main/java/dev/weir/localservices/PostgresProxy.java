package dev.weir.localservices;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** One address for a server that can change. It drops cancel requests, as RDS Proxy does. */
public final class PostgresProxy implements AutoCloseable {
  private static final int CANCEL_REQUEST = 80_877_102;

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final AtomicInteger roundTrips = new AtomicInteger();
  private volatile LocalPostgres server;

  public PostgresProxy(LocalPostgres server) throws IOException {
    this.server = server;
    inBackground(
        () -> {
          while (true) {
            Socket client = listener.accept();
            inBackground(() -> serve(client));
          }
        });
  }

  public String jdbcUrl() {
    return server.jdbcUrlAt(listener.getLocalPort());
  }

  /** Sends new connections there, as a change in DNS does. Those that are open stay. */
  public void pointAt(LocalPostgres next) {
    server = next;
  }

  /** Returns how often a client has spoken after an answer. */
  public int roundTrips() {
    return roundTrips.get();
  }

  private void serve(Socket client) throws IOException {
    try (client;
        Socket database = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      byte[] start = client.getInputStream().readNBytes(8);
      if (start.length < 8 || ByteBuffer.wrap(start).getInt(4) == CANCEL_REQUEST) {
        return;
      }
      database.getOutputStream().write(start);
      AtomicBoolean answered = new AtomicBoolean();
      inBackground(() -> copy(database, client, () -> answered.set(true)));
      copy(client, database, () -> roundTrips.addAndGet(answered.getAndSet(false) ? 1 : 0));
    }
  }

  private static void copy(Socket from, Socket to, Runnable beforeEachWrite) throws IOException {
    try (to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 16];
      for (int n; (n = from.getInputStream().read(buffer)) > 0; ) {
        beforeEachWrite.run();
        to.getOutputStream().write(buffer, 0, n);
      }
    }
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void inBackground(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // That is how each of them ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
