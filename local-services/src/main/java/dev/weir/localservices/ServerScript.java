package dev.weir.localservices;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.security.auth.module.UnixSystem;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A shell script that prints "ready", and keeps its server up until its input closes. */
final class ServerScript {
  /** PostgreSQL and PgBouncer refuse to run as root. 65534 is the user "nobody". */
  private static final List<String> DROP_ROOT =
      List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "env", "TMPDIR=/tmp");

  final int port = freePort();
  private final Process process;

  /** Returns once the server accepts connections. The script finds its port in {@code PORT}. */
  ServerScript(String server, String resource, Map<String, String> variables) throws IOException {
    List<String> command = new ArrayList<>(new UnixSystem().getUid() == 0 ? DROP_ROOT : List.of());
    command.addAll(List.of("sh", "-c", read(resource)));
    // The working directory may be closed to that user.
    ProcessBuilder builder = new ProcessBuilder(command).directory(new File("/"));
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    builder.environment().putAll(variables);
    builder.environment().put("BIN", PostgresPrograms.find().toString());
    builder.environment().put("PORT", Integer.toString(port));
    process = builder.redirectErrorStream(true).start();
    awaitReady(server);
  }

  /** Stops the server and waits until it and its files are gone. */
  void stop() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }

  private void awaitReady(String server) throws IOException {
    StringBuilder said = new StringBuilder();
    BufferedReader output = process.inputReader(UTF_8);
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      if (line.equals("ready")) {
        return;
      }
      said.append('\n').append(line);
    }
    throw new IOException(server + " did not start:" + said);
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private static String read(String resource) throws IOException {
    try (InputStream in = requireNonNull(ServerScript.class.getResourceAsStream(resource))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
